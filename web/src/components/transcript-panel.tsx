import { useComputed } from '@preact/signals';
import { ArrowDownToLine, ArrowUpToLine, Scissors } from 'lucide-preact';
import type { JSX } from 'preact';
import { memo } from 'preact/compat';
import { useEffect, useRef, useState } from 'preact/hooks';
import { addChapter, moveChapter } from '../actions/boundaries.ts';
import type { Entry } from '../editing/draft.ts';
import { canAdd, canMove } from '../editing/edits.ts';
import type { Range } from '../editing/search.ts';
import { nearestIndex, openingIndex } from '../editing/times.ts';
import { colourOf, type EditorProps, IconButton } from './controls.tsx';
import { SearchBar } from './search-bar.tsx';

/** Sentences are drawn in blocks, and a block is filled when it first comes near the window. */
const BLOCK = 40;
const LINE_PIXELS = 40;
/** Playback leaves the scrolling to someone who has scrolled within this time. */
const HANDS_OFF_MS = 4000;

/** Offers to start a chapter on a sentence, or to bring the nearest boundary to it. */
function LineActions({ editor, start }: EditorProps & { start: number }): JSX.Element | null {
  const draft = editor.draft.value;
  if (!canAdd(draft, start) || start === editor.result.sentences[0]!.start) return null;
  const movable = draft.entries.filter(({ id }) => canMove(draft, id, start));
  const nearest = movable[nearestIndex(movable, start)];
  return (
    <span class="line-actions">
      {nearest && (
        <IconButton
          icon={nearest.start > start ? ArrowUpToLine : ArrowDownToLine}
          label={`Move the start of “${nearest.title}” here`}
          onClick={() => moveChapter(editor, nearest.id, start)}
        />
      )}
      <IconButton
        icon={Scissors}
        label="Start a new chapter here"
        onClick={() => addChapter(editor, start)}
      />
    </span>
  );
}

function highlighted(text: string, ranges: Range[] = []): (string | JSX.Element)[] {
  const parts = ranges.flatMap(([from, to], index) => [
    text.slice(ranges[index - 1]?.[1] ?? 0, from),
    <mark key={from}>{text.slice(from, to)}</mark>,
  ]);
  return [...parts, text.slice(ranges.at(-1)?.[1] ?? 0)];
}

interface LineProps extends EditorProps {
  index: number;
  current: boolean;
  /** The chapter that starts on this sentence. */
  opens?: Entry;
  matches?: Range[];
}

const Line = memo(({ editor, index, current, opens, matches }: LineProps): JSX.Element => {
  const [hovered, setHovered] = useState(false);
  const { sentences } = editor.result;
  const { start, text, speaker } = sentences[index]!;
  return (
    <>
      {opens && (
        <h3 class={colourOf(opens)}>
          <span dir="auto">{opens.title}</span>
        </h3>
      )}
      <div
        class="line"
        aria-current={current}
        onPointerEnter={() => setHovered(true)}
        onPointerLeave={({ pointerType }) => setHovered(pointerType === 'touch')}
      >
        <button
          type="button"
          class="sentence"
          tabIndex={current ? 0 : -1}
          onClick={() => editor.player.play(start)}
        >
          <span class="clock">{editor.clock(start)}</span>
          <span dir="auto">
            {speaker && speaker !== sentences[index - 1]?.speaker && <b>{speaker} </b>}
            {highlighted(text, matches)}
          </span>
        </button>
        {(hovered || current) && <LineActions editor={editor} start={start} />}
      </div>
    </>
  );
});

interface BlockProps extends EditorProps {
  first: number;
  /** The sentence being played, where this block or a neighbour holds it. */
  current?: number;
  openers: Map<number, Entry>;
}

const Block = memo(({ editor, first, current, openers }: BlockProps): JSX.Element => {
  const count = Math.min(BLOCK, editor.result.sentences.length - first);
  const element = useRef<HTMLDivElement>(null);
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    const block = element.current!;
    const observer = new IntersectionObserver((changes) => changes.at(-1)!.isIntersecting && setSeen(true), {
      root: block.parentElement,
      rootMargin: '100%',
    });
    observer.observe(block);
    return () => observer.disconnect();
  }, []);

  const drawn = seen || current !== undefined;
  return (
    <div ref={element} style={drawn ? {} : { height: `${count * LINE_PIXELS}px` }}>
      {drawn &&
        Array.from({ length: count }, (_, offset) => first + offset).map((index) => (
          <Line
            key={index}
            editor={editor}
            index={index}
            current={index === current}
            opens={openers.get(index)}
            matches={editor.matches.value.ranges.get(index)}
          />
        ))}
    </div>
  );
});

/** The sentences under their chapters' titles. It keeps the one being played in view. */
export function TranscriptPanel({ editor }: EditorProps): JSX.Element {
  const { sentences } = editor.result;
  const current = editor.sentenceIndex.value;
  const openers = useComputed(
    () => new Map(editor.draft.value.entries.map((entry) => [openingIndex(sentences, entry.start), entry])),
  ).value;
  const scroller = useRef<HTMLDivElement>(null);
  const last = useRef({ sentence: 0, scrolledAt: -Infinity });
  const noteScroll = (): void => {
    last.current.scrolledAt = performance.now();
  };

  useEffect(() => {
    const playedOn = current === last.current.sentence + 1 && editor.player.playing.peek();
    last.current.sentence = current;
    const line = scroller.current!.querySelector('[aria-current=true]');
    if (!line || (playedOn && performance.now() - last.current.scrolledAt < HANDS_OFF_MS)) return;
    const frame = scroller.current!.getBoundingClientRect();
    const place = (line.getBoundingClientRect().top - frame.top) / frame.height;
    // A sentence that someone has just clicked stays under their pointer.
    if ((place > 0.15 && place < 0.75) || (!playedOn && line.matches(':hover'))) return;
    scroller.current!.scrollBy({
      top: (place - 0.35) * frame.height,
      behavior: playedOn ? 'auto' : 'instant',
    });
  }, [current, editor.panel.value]);

  const blocks = Array.from({ length: Math.ceil(sentences.length / BLOCK) }, (_, block) => block * BLOCK);
  return (
    <section class="card panel transcript" aria-label="Transcript">
      <header>
        <h2>Transcript</h2>
        <SearchBar editor={editor} />
      </header>
      <div
        ref={scroller}
        class="scroller lines"
        lang={editor.result.language}
        onWheel={noteScroll}
        onTouchMove={noteScroll}
      >
        {sentences.length === 0 && (
          <p class="nothing">Segue heard no speech. You can still add chapters by ear.</p>
        )}
        {blocks.map((first) => (
          <Block
            key={first}
            editor={editor}
            first={first}
            current={Math.abs(current - first - BLOCK / 2) <= BLOCK ? current : undefined}
            openers={openers}
          />
        ))}
      </div>
    </section>
  );
}
