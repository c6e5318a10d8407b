import type { Candidate } from '../core/chapter.ts';
import { firstAtLeast } from '../core/search.ts';
import { clamp, runningTotals } from '../core/statistics.ts';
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

/** Seconds. A cold open or a sign-off may be shorter than other chapters, unless the user has set the length. */
export const SHORTEST_EDGE = 10;
/** One boundary's probability is spread over the sentences within this many seconds. */
const POOL_SECONDS = 12;
/** Of pools that hold the same probability, this favours the one centred on it. */
const OWN_WEIGHT = 1.5;
/** How much of its confidence a candidate loses right beside a better one. */
const CROWDING = 0.8;
/** Crowding fades over two minimum lengths, and is gone after this many. */
const CROWDING_REACH = 12;

/** Short episodes have short chapters. */
export function naturalMinLength(duration: number): number {
  return clamp(duration / 40, 15, 30);
}

/** Every place where a chapter could start, best first, no two closer than `minLength` seconds. */
export function rankCandidates(
  { transcript, scores, jingles = [] }: Scored,
  minLength?: number,
): Candidate[] {
  const { sentences, duration } = transcript;
  const natural = naturalMinLength(duration);
  const spacing = minLength ?? natural;
  const edge = minLength ?? SHORTEST_EDGE;
  const leadIns = new Map(jingles.filter(({ start }) => start >= edge).map(({ start, end }) => [end, start]));
  const starts = sentences.map(({ start }) => leadIns.get(start) ?? start);
  const totals = runningTotals(scores);
  const within = (time: number, reach: number): [number, number] => [
    firstAtLeast(starts, time - reach),
    firstAtLeast(starts, time + reach),
  ];

  const pooled = starts.map((start) => {
    const [first, end] = within(start, POOL_SECONDS);
    return totals[end]! - totals[first]!;
  });
  const standing = Float64Array.from(starts, (start, index) =>
    Number(index > 0 && start > 0 && start >= edge && duration - start >= edge),
  );
  const merit = (index: number): number => standing[index]! * (pooled[index]! + OWN_WEIGHT * scores[index]!);
  const ownScore = (index: number): number => scores[index]!;
  const bestOf = ([first, end]: [number, number], measure: (index: number) => number): number | undefined => {
    let best: number | undefined;
    for (let index = first; index < end; index++) {
      if (standing[index]! > 0 && (best === undefined || measure(index) > measure(best))) best = index;
    }
    return best;
  };

  const candidates: Candidate[] = [];
  for (;;) {
    const peak = bestOf([0, starts.length], merit);
    if (peak === undefined) return candidates.sort((left, right) => right.confidence - left.confidence);
    const start = starts[bestOf(within(starts[peak]!, POOL_SECONDS), ownScore)!]!;
    candidates.push({ start, confidence: Math.min(1, pooled[peak]!) * standing[peak]! });

    const [first, end] = within(start, Math.max(spacing, CROWDING_REACH * natural));
    for (let index = first; index < end; index++) {
      const distance = Math.abs(starts[index]! - start);
      const tooClose = distance === 0 || distance < spacing;
      standing[index]! *= tooClose ? 0 : 1 - CROWDING * Math.exp(-distance / (2 * natural));
    }
  }
}
