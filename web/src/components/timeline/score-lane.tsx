import { Plus } from 'lucide-preact';
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { formatClock } from '../../../../src/core/time.ts';
import type { Result } from '../../../../src/server/schemas.ts';
import { addChapter } from '../../actions/boundaries.ts';
import { indexAt } from '../../editing/times.ts';
import { percent, shows, type View } from '../../editing/view.ts';
import type { EditorProps } from '../controls.tsx';

/** Sentences closer than this on the screen share a point, at their highest score. */
const POINT_PIXELS = 3;

/** The outline of the scores in view, in a box that is `width` by 100. */
function outline({ sentences, scores }: Result, highest: number, view: View, width: number): string {
  const points: { x: number; y: number }[] = [];
  const last = Math.min(sentences.length - 1, indexAt(sentences, view.start + view.length) + 1);
  for (let index = indexAt(sentences, view.start); index <= last; index++) {
    const x = Math.round((percent(view, sentences[index]!.start) * width) / 100);
    const y = Math.round(99 - (90 * scores[index]!) / highest);
    const previous = points.at(-1);
    if (previous && x - previous.x < POINT_PIXELS) previous.y = Math.min(previous.y, y);
    else points.push({ x, y });
  }
  // Level handles round each peak without overshooting it.
  const curves = points.map(({ x, y }, index) => {
    const from = points[index - 1] ?? { x: Math.min(0, x), y: 99 };
    const middle = (from.x + x) / 2;
    return `C${middle} ${from.y} ${middle} ${y} ${x} ${y}`;
  });
  return `M${Math.min(0, points[0]?.x ?? 0) - 2} 102V99${curves.join('')}L${Math.max(width, points.at(-1)?.x ?? 0) + 2} 99V102`;
}

/** The model's boundary score over time, with the near misses on it. */
export function ScoreLane({ editor, width }: EditorProps & { width: number }): JSX.Element {
  const { result } = editor;
  const view = editor.view.value;
  const highest = useMemo(() => result.scores.reduce((most, score) => Math.max(most, score), 0.2), [result]);
  return (
    <div class="score-lane">
      <svg
        viewBox={`0 0 ${width} 100`}
        preserveAspectRatio="none"
        role="img"
        aria-label="Chance of a new topic"
      >
        <path d={outline(result, highest, view, width)} />
      </svg>
      <span class="caption" aria-hidden="true">
        Chance of a new topic
      </span>
      {editor.suggestions.value
        .filter(({ start }) => shows(view, start))
        .map(({ start, title }) => (
          <button
            key={start}
            type="button"
            class="near-miss"
            style={{ left: `${percent(view, start)}%` }}
            tabIndex={-1}
            aria-label={`Add a chapter at ${formatClock(start)}`}
            title={`Add a chapter at ${formatClock(start)}: “${title}…”`}
            onClick={() => addChapter(editor, start)}
          >
            <Plus />
          </button>
        ))}
    </div>
  );
}
