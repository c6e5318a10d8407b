import { clamp, mean } from '../core/statistics.ts';
import { type PrecisionRecall, precisionRecall } from './precision-recall.ts';
import { type BoundaryPair, checkWindow, pairBoundaries, type Segments } from './segments.ts';

/** Scores one window by how many boundaries of each side it holds. */
type WindowScore = (reference: number, predicted: number) => number;

/**
 * Sums `score` over the windows that start at `from` and up to, not including, `to`. The window at `start`
 * holds the boundaries from `start + 1` to `start + width`. It jumps from one change in the counts to the
 * next, so a long text costs no more than a short one.
 */
function sumOverWindows(
  pair: BoundaryPair,
  width: number,
  from: number,
  to: number,
  score: WindowScore,
): number {
  const changes = (['reference', 'predicted'] as const).flatMap((side) =>
    pair[side].flatMap((boundary) => [
      { at: clamp(boundary - width, from, to), side, by: 1 },
      { at: clamp(boundary, from, to), side, by: -1 },
    ]),
  );
  const inside = { reference: 0, predicted: 0 };
  let position = from;
  let total = 0;
  for (const { at, side, by } of changes.sort((a, b) => a.at - b.at)) {
    total += (at - position) * score(inside.reference, inside.predicted);
    position = at;
    inside[side] += by;
  }
  return total + (to - position) * score(0, 0);
}

/** Half the mean segment length and at least 2. Halves round to the even number, as they do in segeval. */
function usualWindow(reference: Segments): number {
  const half = mean(reference) / 2;
  return Math.max(2, half % 1 === 0.5 ? 2 * Math.round(half / 2) : Math.round(half));
}

function errorRate(reference: Segments, predicted: Segments, window: number, error: WindowScore): number {
  const pair = pairBoundaries(reference, predicted);
  checkWindow(window);
  const windows = pair.length - window;
  return windows > 0 ? sumOverWindows(pair, window, 0, windows, error) / windows : 0;
}

/**
 * Beeferman's Pk: how often the two disagree on whether units `window` apart share a segment. Lower is
 * better. The window defaults to half the reference's mean segment length.
 */
export function pk(reference: Segments, predicted: Segments, window = usualWindow(reference)): number {
  return errorRate(reference, predicted, window, (truths, guesses) => Number(truths > 0 !== guesses > 0));
}

/**
 * Pevzner and Hearst's WindowDiff: how often the two count different numbers of boundaries between units
 * `window` apart. Lower is better. The window defaults to half the reference's mean segment length.
 */
export function windowDiff(
  reference: Segments,
  predicted: Segments,
  window = usualWindow(reference),
): number {
  return errorRate(reference, predicted, window, (truths, guesses) => Number(truths !== guesses));
}

/**
 * Scaiano and Inkpen's WinPR@k. Windows overhang both ends, so every boundary lies in k + 1 of them, and a
 * lone boundary that is d units off earns (k + 1 − d) / (k + 1) of a hit.
 */
export function winPR(reference: Segments, predicted: Segments, k = 10): PrecisionRecall {
  const pair = pairBoundaries(reference, predicted);
  const width = k + 1;
  checkWindow(k);
  const hits = sumOverWindows(pair, width, -k, pair.length, Math.min);
  return precisionRecall(hits, width * pair.predicted.length, width * pair.reference.length);
}
