import { Check, EyeOff, Image, Link, Plus, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { memo } from 'preact/compat';
import { useEffect, useRef } from 'preact/hooks';
import { formatClock } from '../../../src/core/time.ts';
import { type Entry, endOf } from '../editing/draft.ts';
import { dismiss } from '../editing/edits.ts';
import type { Proposal } from '../editing/proposals.ts';
import { addChapter, finishTitle, goTo, setCount, sliderRange, type } from '../session/actions.ts';
import { ChapterDetails } from './chapter-details.tsx';
import { colourOf, type EditorProps, IconButton, leaveOnEnter } from './controls.tsx';

const KINDS = { advert: 'Advert', intro: 'Intro', credits: 'Credits' };

function CountSlider({ editor }: EditorProps): JSX.Element {
  const count = editor.draft.value.entries.length;
  const { min, max } = sliderRange(editor);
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
        onInput={(event) => setCount(editor, event.currentTarget.valueAsNumber)}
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
  const clock = formatClock(start, { hours: editor.result.duration >= 3600 });
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (!selected) return;
    // This fires at once, and again as the row gains other titles or fields.
    const observer = new ResizeObserver(() => row.current?.scrollIntoView({ block: 'nearest' }));
    observer.observe(row.current!);
    return () => observer.disconnect();
  }, [selected]);

  return (
    <li ref={row} class={`chapter ${colourOf(entry)}`} aria-current={selected}>
      <div class="summary">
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
          class={`title ${entry.untitled ? 'untitled' : ''}`}
          aria-label={`Title of the chapter at ${clock}`}
          placeholder="Leave empty for Segue's title"
          autocomplete="off"
          dir="auto"
          value={title}
          onFocus={() => {
            if (!selected && !editor.player.playing.value) editor.player.seek(start);
            editor.selectedId.value = id;
          }}
          onInput={(event) => type(editor, id, 'title', event.currentTarget.value)}
          onBlur={() => finishTitle(editor, id)}
          onKeyDown={leaveOnEnter}
        />
        {kind && <span class="badge">{KINDS[kind]}</span>}
        {entry.hidden && <EyeOff aria-label="Hidden from the table of contents" role="img" />}
        {entry.url && <Link aria-label="Has a link" role="img" />}
        {entry.image && <Image aria-label="Has a picture" role="img" />}
        <span class="length clock">{length(end - start)}</span>
      </div>
      {selected && <ChapterDetails editor={editor} entry={entry} />}
    </li>
  );
});

const SuggestionRow = memo(({ editor, proposal }: EditorProps & { proposal: Proposal }): JSX.Element => {
  const { start, title } = proposal;
  const clock = formatClock(start, { hours: editor.result.duration >= 3600 });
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
        onClick={() => editor.commit(dismiss(editor.draft.value, start))}
      />
    </li>
  );
});

/** The chapters in order, with the near misses between them. */
export function ChapterPanel({ editor }: EditorProps): JSX.Element {
  const draft = editor.draft.value;
  const selected = editor.selected.value.id;
  const rows = draft.entries.flatMap((entry, index) => {
    const end = endOf(draft, index, editor.result.duration);
    const inside = editor.suggestions.value.filter(({ start }) => start > entry.start && start < end);
    return [
      <ChapterRow key={entry.id} editor={editor} entry={entry} end={end} selected={entry.id === selected} />,
      ...inside.map((proposal) => (
        <SuggestionRow key={`at-${proposal.start}`} editor={editor} proposal={proposal} />
      )),
    ];
  });
  return (
    <section class="card panel chapters" aria-label="Chapters">
      <header>
        <h2>
          Chapters <span class="count clock">{draft.entries.length}</span>
        </h2>
        <CountSlider editor={editor} />
      </header>
      <ol>{rows}</ol>
    </section>
  );
}
