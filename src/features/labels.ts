import type { Example } from '../core/episode.ts';
import { firstAtLeast } from '../core/search.ts';
import { runningTotals, sum } from '../core/statistics.ts';
import { segmentsFromTimes } from '../evaluation/segments.ts';

/** Makers' times are a few seconds out as often as not. */
const BLUR_SECONDS = 3;
const NEIGHBOURS = 8;

/** For each sentence, its share of a boundary: each boundary is spread over the starts nearest to it. */
export function softLabels({ transcript, boundaries }: Example): Float32Array {
  const starts = transcript.sentences.map(({ start }) => start);
  const labels = new Float32Array(starts.length);
  for (const time of boundaries) {
    const first = Math.max(0, firstAtLeast(starts, time) - NEIGHBOURS);
    const squares = starts
      .slice(first, first + 2 * NEIGHBOURS)
      .map((start) => ((start - time) / BLUR_SECONDS) ** 2);
    const nearest = Math.min(...squares);
    const shares = squares.map((square) => Math.exp((nearest - square) / 2));
    for (const [offset, share] of shares.entries()) labels[first + offset]! += share / sum(shares);
  }
  return labels.map((label) => Math.min(label, 1));
}

/** For each sentence, 1 if it is the one that starts nearest to a boundary. */
export function hardLabels({ transcript: { sentences }, boundaries }: Example): Float32Array {
  const labels = new Float32Array(sentences.length);
  for (const start of runningTotals(segmentsFromTimes(boundaries, sentences)).slice(1, -1)) labels[start] = 1;
  return labels;
}

/**
 * Odds for `Random.weighted` to draw examples by. A show with four times the chapters is drawn only twice
 * as often, so that no show's habits drown the others'.
 */
export function drawingOdds(examples: readonly Example[]): number[] {
  const perShow = new Map<string, number>();
  for (const { show, boundaries } of examples)
    perShow.set(show, (perShow.get(show) ?? 0) + boundaries.length + 1);
  return runningTotals(
    examples.map(({ show, boundaries, transcript }) =>
      Math.sqrt(((boundaries.length + 1) * transcript.sentences.length) / perShow.get(show)!),
    ),
  );
}
