import type { JSX } from 'preact';
import { formatClock } from '../../../../src/core/time.ts';
import { nudge } from '../../actions/boundaries.ts';
import { type Entry, endOf } from '../../editing/draft.ts';
import { move } from '../../editing/edits.ts';
import { nearestIndex } from '../../editing/times.ts';
import { percent, shows } from '../../editing/view.ts';
import { colourOf, type EditorProps } from '../controls.tsx';

/** A narrower region has no room for its title. */
const TITLE_PIXELS = 52;

interface RegionsProps extends EditorProps {
  width: number;
  dragged?: { id: number; start: number };
}

/** The chapters as coloured stretches, with a handle on each start. */
export function Regions({ editor, width, dragged }: RegionsProps): JSX.Element {
  const { sentences, duration } = editor.result;
  const view = editor.view.value;
  const draft = dragged ? move(editor.draft.value, dragged.id, dragged.start) : editor.draft.value;
  const selected = editor.selected.value.id;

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
        data-id={entry.id}
        onKeyDown={(event) => {
          if (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight') return;
          event.preventDefault();
          editor.select(entry.id);
          nudge(editor, event.key === 'ArrowLeft' ? -1 : 1);
        }}
      />
    );
  }

  const regions = draft.entries.flatMap((entry, index) => {
    const left = Math.max(0, percent(view, entry.start));
    const share = Math.min(100, percent(view, endOf(draft, index))) - left;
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
