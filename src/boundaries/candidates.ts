import type { Candidate } from '../core/chapter.ts';
import { firstAtLeast } from '../core/search.ts';
import { sum } from '../core/statistics.ts';
import type { Span } from '../core/time.ts';
import type { Transcript } from '../core/transcript.ts';

export type { Candidate };

/** An episode's boundaries, as the segmenter sees them. */
export interface Scored {
  transcript: Transcript;
  /** For each sentence, from 0 to 1, how likely a chapter is to start exactly there. */
  scores: ArrayLike<number> & Iterable<number>;
  /** Each runs up to a sentence's start. A chapter that opens on that sentence starts with its jingle. */
  jingles?: Span[];
}

/** A candidate, with the sentence that it starts on and those whose scores make up its confidence. */
export interface Peak extends Candidate {
  sentence: number;
  pool: number[];
}

/** Seconds. One boundary's probability is spread this far, so no two candidates are closer unless asked to be. */
export const REACH = 12;
/** Seconds. A cold open or a sign-off may be this short, unless the user has set the length. */
const SHORTEST_EDGE = 10;
/** Of pools that hold the same probability, this favours the one centred on it. */
export const OWN_WEIGHT = 1.5;

/** Where a chapter that opens on each sentence would start, and whether one may. */
export function placesOf(
  { transcript, jingles = [] }: Scored,
  minLength?: number,
): { starts: number[]; isOpen: boolean[] } {
  const edge = minLength ?? SHORTEST_EDGE;
  const leadIns = new Map(jingles.filter(({ start }) => start >= edge).map(({ start, end }) => [end, start]));
  const starts = transcript.sentences.map(({ start }) => leadIns.get(start) ?? start);
  const isOpen = starts.map(
    (start, index) => index > 0 && start > 0 && start >= edge && transcript.duration - start >= edge,
  );
  return { starts, isOpen };
}

/** The peaks of the scores, best first. No sentence counts towards two. */
export function findPeaks(scored: Scored, minLength?: number): Peak[] {
  const { scores } = scored;
  const { starts, isOpen } = placesOf(scored, minLength);
  const around = (index: number, reach: number): number[] => {
    const first = firstAtLeast(starts, starts[index]! - reach);
    const { length } = starts;
    let end = first;
    while (end < length && starts[end]! <= starts[index]! + reach) end++;
    return Array.from({ length: end - first }, (_, offset) => first + offset);
  };

  const unclaimed = Float64Array.from(scores);
  const meritOf = (index: number): number =>
    isOpen[index]
      ? sum(around(index, REACH).map((other) => unclaimed[other]!)) + OWN_WEIGHT * scores[index]!
      : -1;
  const merits = Float64Array.from(starts, (_, index) => meritOf(index));

  const peaks: Peak[] = [];
  for (;;) {
    let centre = 0;
    for (let index = 1; index < merits.length; index++) if (merits[index]! > merits[centre]!) centre = index;
    if (!isOpen[centre]) return peaks.sort((left, right) => right.confidence - left.confidence);
    const pool = around(centre, REACH).filter((index) => unclaimed[index]! > 0);
    const sentence = pool.reduce(
      (best, index) => (isOpen[index] && scores[index]! > scores[best]! ? index : best),
      centre,
    );
    const confidence = Math.min(1, sum(pool.map((index) => unclaimed[index]!)));
    peaks.push({ start: starts[sentence]!, confidence, sentence, pool });

    for (const index of pool) unclaimed[index] = 0;
    const spacing = minLength ?? REACH;
    for (const index of around(sentence, spacing)) {
      const distance = Math.abs(starts[index]! - starts[sentence]!);
      if (distance === 0 || distance < spacing) isOpen[index] = false;
    }
    for (const index of around(sentence, Math.max(spacing, 3 * REACH))) merits[index] = meritOf(index);
  }
}

/** The scores, with each peak's pool scaled to sum to its new confidence. */
export function withConfidences(
  scores: Scored['scores'],
  peaks: Peak[],
  confidences: number[],
): Float32Array {
  const result = Float32Array.from(scores);
  peaks.forEach(({ pool }, index) => {
    const total = sum(pool.map((at) => scores[at]!));
    for (const at of pool) result[at] = (confidences[index]! * scores[at]!) / total;
  });
  return result;
}

/** Every place where a chapter could start, best first, no two closer than `minLength` seconds. */
export function rankCandidates(scored: Scored, minLength?: number): Candidate[] {
  return findPeaks(scored, minLength).map(({ start, confidence }) => ({ start, confidence }));
}
