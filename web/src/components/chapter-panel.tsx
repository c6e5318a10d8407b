import { Check, CircleHelp, ClipboardList, Image, Link, Plus, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { memo } from 'preact/compat';
import { useEffect, useRef } from 'preact/hooks';
import { addChapter, dismissSuggestion, setCount, sliderRange } from '../actions/boundaries.ts';
import { chooseTitle, finishTitle, typeTitle } from '../actions/describing.ts';
import { goTo, open } from '../actions/moving.ts';
import { type Entry, endOf, isDoubtful } from '../editing/draft.ts';
import type { Proposal } from '../editing/proposals.ts';
import { ChapterDetails } from './chapter-details.tsx';
import { colourOf, type EditorProps, IconButton } from './controls.tsx';

const KINDS = { advert: 'Advert', intro: 'Intro', credits: 'Credits' };

function CountSlider({ editor }: EditorProps): JSX.Element {
  const count = editor.draft.value.entries.length;
  const { min, max } = sliderRange(editor);
  const cancelled = useRef(false);

  /** The slider has the keyboard for as long as it is held, and no longer. */
  function pickUp(slider: HTMLInputElement): void {
    const held = new AbortController();
    const letGo = (): void => {
      held.abort();
      cancelled.current = false;
      editor.drag.value = undefined;
      // A finger's tap gives the focus only after it has lifted.
      setTimeout(() => slider.blur());
    };
    for (const event of ['pointerup', 'pointercancel'])
      addEventListener(event, letGo, { signal: held.signal });
    editor.drag.value = () => {
      cancelled.current = true;
      setCount(editor, count);
    };
  }

  return (
    <div class="count-slider">
      <span aria-hidden="true">Fewer</span>
      <input
        type="range"
        aria-label="Number of chapters"
        title="Fewer or more chapters; your own edits stay ([ and ])"
        disabled={min === max}
        min={min}
        max={max}
        value={count}
        style={{ '--filled': `${(100 * (count - min)) / (max - min || 1)}%` }}
        onPointerDown={({ button, currentTarget }) => button === 0 && pickUp(currentTarget)}
        onInput={({ currentTarget }) => {
          if (cancelled.current) currentTarget.valueAsNumber = count;
          else setCount(editor, currentTarget.valueAsNumber);
        }}
      />
      <span aria-hidden="true">More</span>
    </div>
  );
}

function length(seconds: number): string {
  return seconds < 90 ? `${Math.max(0, Math.round(seconds))} s` : `${Math.round(seconds / 60)} min`;
}

interface RowProps extends EditorProps {
  entry: Entry;
  end: number;
  selected: boolean;
}

const ChapterRow = memo(({ editor, entry, end, selected }: RowProps): JSX.Element => {
  const { id, start, title, kind } = entry;
  const clock = editor.clock(start);
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    // A row that someone has just clicked stays under their pointer.
    if (selected && !row.current!.matches(':hover')) row.current!.scrollIntoView({ block: 'nearest' });
  }, [selected]);

  return (
    <li ref={row} class={`chapter ${colourOf(entry)}`} aria-current={selected}>
      <span class="swatch">{entry.checked && <Check aria-label="Checked" role="img" />}</span>
      <button
        type="button"
        class="start clock"
        aria-label={`Play from ${clock}`}
        onClick={() => {
          goTo(editor, entry);
          editor.player.play();
        }}
      >
        {clock}
      </button>
      <input
        id={`title-${id}`}
        class={`title ${entry.pending ? 'pending' : ''}`}
        aria-label={`Title of the chapter at ${clock}`}
        placeholder="Leave empty for Segue's title"
        autocomplete="off"
        dir="auto"
        value={title}
        onFocus={() => {
          if (!selected && !editor.player.playing.value) editor.player.seek(start);
          editor.select(id);
          editor.field.value = id;
        }}
        onInput={(event) => typeTitle(editor, id, event.currentTarget.value)}
        onBlur={() => finishTitle(editor)}
      />
      {isDoubtful(entry) && (
        <IconButton
          class="doubtful"
          icon={CircleHelp}
          label="Segue is unsure of this title. Click to keep it"
          onClick={() => chooseTitle(editor, title, entry)}
        />
      )}
      {kind && <span class="badge">{KINDS[kind]}</span>}
      {entry.url && <Link aria-label="Has a link" role="img" />}
      {entry.image && <Image aria-label="Has a picture" role="img" />}
      <span class="length clock">{length(end - start)}</span>
    </li>
  );
});

const SuggestionRow = memo(({ editor, proposal }: EditorProps & { proposal: Proposal }): JSX.Element => {
  const { start, title } = proposal;
  const clock = editor.clock(start);
  return (
    <li class="suggestion">
      <button
        type="button"
        aria-label={`Add the suggested chapter at ${clock}`}
        onClick={() => addChapter(editor, start)}
      >
        <span class="swatch">
          <Plus />
        </span>
        <span class="start clock">{clock}</span>
        <q dir="auto">{title}</q>
        <span class="verb">Add</span>
      </button>
      <IconButton
        icon={X}
        label={`Dismiss the suggestion at ${clock}`}
        onClick={() => dismissSuggestion(editor, start)}
      />
    </li>
  );
});

/** The chapters in order, with the near misses between them. */
export function ChapterPanel({ editor }: EditorProps): JSX.Element {
  const draft = editor.draft.value;
  const selected = editor.selected.value.id;
  const rows = draft.entries.flatMap((entry, index) => {
    const end = endOf(draft, index);
    const inside = editor.suggestions.value.filter(({ start }) => start > entry.start && start < end);
    return [
      <ChapterRow key={entry.id} editor={editor} entry={entry} end={end} selected={entry.id === selected} />,
      ...inside.map((proposal) => (
        <SuggestionRow key={`at-${proposal.start}`} editor={editor} proposal={proposal} />
      )),
    ];
  });
  return (
    <section
      class="card panel chapters"
      aria-label="Chapters"
      onPointerEnter={() => {
        editor.pointing = true;
      }}
      onPointerLeave={() => {
        editor.pointing = false;
      }}
    >
      <header>
        <h2>
          Chapters <span class="count clock">{draft.entries.length}</span>
        </h2>
        <CountSlider editor={editor} />
        <IconButton icon={ClipboardList} label="Paste a list" onClick={() => open(editor, 'outline')} />
      </header>
      <ol class="scroller">{rows}</ol>
      <ChapterDetails editor={editor} />
    </section>
  );
}
