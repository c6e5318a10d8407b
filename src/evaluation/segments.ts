import { SegueError } from '../core/errors.ts';
import { firstAtLeast } from '../core/search.ts';
import { sum } from '../core/statistics.ts';

/** The length of each segment in turn, in units such as sentences or words. segeval calls them masses. */
export type Segments = readonly number[];

/**
 * Cuts `length` units before each of the units numbered in `starts`, counting from 0. Repeats, and starts
 * that would leave an empty segment, are ignored.
 */
export function segmentsFromStarts(starts: Iterable<number>, length: number): number[] {
  const inner = [...new Set(starts)].filter((start) => start > 0 && start < length);
  const ends = [...inner.sort((a, b) => a - b), length];
  return ends.map((end, index) => end - (ends[index - 1] ?? 0));
}

/** Cuts timed units, such as sentences, at the unit that starts nearest to each of `times`. */
export function segmentsFromTimes(times: readonly number[], units: readonly { start: number }[]): number[] {
  const unitStarts = units.map(({ start }) => start);
  const starts = times.map((time) => {
    const high = Math.min(Math.max(firstAtLeast(unitStarts, time), 1), units.length - 1);
    const low = Math.max(high - 1, 0);
    return high > low && unitStarts[high]! - time < time - unitStarts[low]! ? high : low;
  });
  return segmentsFromStarts(starts, units.length);
}

/** Two segmentations of one text. A boundary is the number of units before it. */
export interface BoundaryPair {
  reference: number[];
  predicted: number[];
  length: number;
}

/** Checks that both segmentations cover the same units, and finds their boundaries. */
export function pairBoundaries(reference: Segments, predicted: Segments): BoundaryPair {
  const pair = {
    reference: boundariesOf(reference, 'reference'),
    predicted: boundariesOf(predicted, 'predicted'),
    length: sum(reference),
  };
  if (sum(predicted) !== pair.length) {
    throw new SegueError(
      'usage',
      `The reference covers ${pair.length} units and the prediction ${sum(predicted)}; give segments of the same text.`,
    );
  }
  return pair;
}

function boundariesOf(segments: Segments, name: string): number[] {
  if (segments.length === 0 || !segments.every(isCount)) {
    throw new SegueError('usage', `\`${name}\` must list segment lengths, each a whole number above 0.`);
  }
  let position = 0;
  return segments.slice(0, -1).map((length) => {
    position += length;
    return position;
  });
}

export function checkWindow(window: number): void {
  if (!isCount(window))
    throw new SegueError('usage', `A window must be a whole number above 0, not ${window}.`);
}

function isCount(value: number): boolean {
  return Number.isInteger(value) && value > 0;
}
