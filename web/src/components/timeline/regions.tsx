import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { formatClock } from '../../../../src/core/time.ts';
import { type Entry, endOf, indexOf } from '../../editing/draft.ts';
import { canMove, move } from '../../editing/edits.ts';
import { nearestIndex } from '../../editing/times.ts';
import { percent, shows } from '../../editing/view.ts';
import { goTo, moveChapter, nudge } from '../../session/actions.ts';
import { colourOf, type EditorProps } from '../controls.tsx';

/** A press on a handle that moves less than this only selects its chapter. */
const DRAG_PIXELS = 3;
/** A narrower region has no room for its title. */
const TITLE_PIXELS = 52;

interface RegionsProps extends EditorProps {
  width: number;
  /** The time under the pointer. */
  pointed: (event: MouseEvent) => number;
}

/** The chapters as coloured stretches, with a handle on each start. A drag is one edit, made on release. */
export function Regions({ editor, width, pointed }: RegionsProps): JSX.Element {
  const { sentences, duration } = editor.result;
  const drag = useSignal<{ id: number; start: number } | undefined>(undefined);
  const pressedAt = useRef(0);
  const view = editor.view.value;
  // A key can delete the chapter in the middle of a drag.
  const dragged = drag.value && indexOf(editor.draft.value, drag.value.id) >= 0 ? drag.value : undefined;
  const draft = dragged ? move(editor.draft.value, dragged.id, dragged.start) : editor.draft.value;
  const selected = editor.selected.value.id;

  function follow(event: PointerEvent, id: number): void {
    if (!(event.target as Element).hasPointerCapture(event.pointerId)) return;
    if (!drag.value && Math.abs(event.clientX - pressedAt.current) < DRAG_PIXELS) return;
    // Past a neighbour, the start stays on the last sentence that it can reach.
    const reachable = sentences.filter((sentence) => canMove(editor.draft.value, id, sentence.start));
    const time = pointed(event);
    const start = event.altKey ? time : (reachable[nearestIndex(reachable, time)]?.start ?? time);
    if (start !== drag.value?.start && canMove(editor.draft.value, id, start)) drag.value = { id, start };
  }

  function handle(entry: Entry): JSX.Element {
    return (
      <div
        key={entry.id}
        class={`handle ${colourOf(entry)} ${entry.id === (dragged?.id ?? selected) ? 'selected' : ''}`}
        style={{ left: `${percent(view, entry.start)}%` }}
        role="slider"
        tabIndex={entry.id === selected ? 0 : -1}
        aria-label={`Start of ${entry.title}`}
        aria-valuemin={0}
        aria-valuemax={duration}
        aria-valuenow={entry.start}
        aria-valuetext={formatClock(entry.start)}
        onPointerDown={(event) => {
          event.preventDefault();
          event.currentTarget.setPointerCapture(event.pointerId);
          pressedAt.current = event.clientX;
        }}
        onPointerMove={(event) => follow(event, entry.id)}
        onPointerUp={() =>
          drag.value ? moveChapter(editor, entry.id, drag.value.start) : goTo(editor, entry)
        }
        onLostPointerCapture={() => {
          drag.value = undefined;
        }}
        onKeyDown={(event) => {
          if (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight') return;
          event.preventDefault();
          editor.selectedId.value = entry.id;
          nudge(editor, event.key === 'ArrowLeft' ? -1 : 1);
        }}
      />
    );
  }

  const regions = draft.entries.flatMap((entry, index) => {
    const left = Math.max(0, percent(view, entry.start));
    const share = Math.min(100, percent(view, endOf(draft, index, duration))) - left;
    const style = { left: `${left}%`, width: `${share}%` };
    return share > 0 ? { entry, style, titled: (share / 100) * width >= TITLE_PIXELS } : [];
  });

  return (
    <>
      {editor.player.hasAudio && (
        <div class="inks">
          {regions.map(({ entry, style }) => (
            <div key={entry.id} class={colourOf(entry)} style={style} />
          ))}
        </div>
      )}
      {regions.map(({ entry, style, titled }) => (
        <div
          key={entry.id}
          class={`region ${colourOf(entry)} ${entry.id === selected ? 'selected' : ''}`}
          style={style}
          aria-hidden="true"
        >
          {titled && <span dir="auto">{entry.title}</span>}
        </div>
      ))}
      {draft.entries.filter(({ start }) => start > 0 && shows(view, start)).map(handle)}
      {dragged && (
        <p class="drag-tip" style={{ '--at': `${percent(view, dragged.start)}%` }}>
          <b class="clock">{formatClock(dragged.start)}</b>{' '}
          {sentences[nearestIndex(sentences, dragged.start)]?.text}
        </p>
      )}
    </>
  );
}
