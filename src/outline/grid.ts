import type { Scored } from '../boundaries/candidates.ts';
import { firstAtLeast } from '../core/search.ts';
import { clamp } from '../core/statistics.ts';

/** Seconds between the places where an item may start. A short episode has short items, which need a finer grid. */
const spacingFor = (duration: number): number => clamp(duration / 300, 2, 8);
/** Alignment takes time in the square of the points, so those of a very long episode lie further apart. */
const MOST_POINTS = 1500;

/** The points at which an item may start: the top of the episode, and the likeliest sentence of each stretch. */
export interface Grid {
  /** One for each point, and then the episode's end. */
  times: number[];
  /** Each point's sentence. */
  sentences: number[];
  /** The boundary probability of the sentences nearest to each point. */
  probabilities: number[];
}

/** The index of the value in a sorted list that is closest to `time`. */
function nearest(times: readonly number[], time: number): number {
  const next = Math.min(firstAtLeast(times, time), times.length - 1);
  return next > 0 && time - times[next - 1]! < times[next]! - time ? next - 1 : next;
}

export function gridOf({ transcript: { sentences, duration }, scores, jingles = [] }: Scored): Grid {
  const spacing = Math.max(spacingFor(duration), duration / MOST_POINTS);
  const leadIns = new Map(jingles.map(({ start, end }) => [end, start]));
  const starts = sentences.map(({ start }) => leadIns.get(start) ?? start);
  const times = [0, duration];
  const chosen = [0];
  for (const index of [...starts.keys()].sort((left, right) => scores[right]! - scores[left]!)) {
    const start = starts[index]!;
    if (start > duration || Math.abs(times[nearest(times, start)]! - start) < spacing) continue;
    const place = firstAtLeast(times, start);
    times.splice(place, 0, start);
    chosen.splice(place, 0, index);
  }
  const points = times.slice(0, -1);
  const probabilities = points.map(() => 0);
  for (const [index, start] of starts.entries()) probabilities[nearest(points, start)]! += scores[index]!;
  return { times, sentences: chosen, probabilities: probabilities.map((pooled) => Math.min(pooled, 1)) };
}
