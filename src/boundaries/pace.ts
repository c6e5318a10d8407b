import type { Example } from '../core/episode.ts';
import { meanOverShows } from '../evaluation/averages.ts';

/** Longer episodes have longer chapters: over the training shows, twice the length has 1.3 times as many. */
const GROWTH = 0.36;

/** How many chapters an episode of `duration` seconds usually has, where an hour has `pace`. */
export function usualCount(pace: number, duration: number): number {
  return pace * (duration / 3600) ** GROWTH;
}

/** The inverse of `usualCount`. */
export function paceOfCount(chapters: number, duration: number): number {
  return chapters / usualCount(1, Math.max(duration, 1));
}

/** How many chapters these episodes' makers give to an hour-long one. */
export function paceOf(examples: readonly Example[]): number {
  return meanOverShows(
    examples.map(({ show, boundaries, transcript }) => ({
      show,
      score: paceOfCount(boundaries.length + 1, transcript.duration),
    })),
  );
}
