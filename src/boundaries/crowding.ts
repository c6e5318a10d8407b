// Picks peaks from scores that no ranker has weighed against each other: the BiLSTM's, or those of a user's model.
import { firstAtLeast } from '../core/search.ts';
import { clamp, runningTotals } from '../core/statistics.ts';
import { type Candidate, OWN_WEIGHT, placesOf, REACH, type Scored } from './candidates.ts';

/** How much of its confidence a candidate loses right beside a better one. */
const CROWDING = 0.8;
/** Crowding fades over two minimum lengths, and is gone after this many. */
const CROWDING_REACH = 12;

/** Short episodes have short chapters. */
function naturalMinLength(duration: number): number {
  return clamp(duration / 40, 15, 30);
}

/** As `rankCandidates`, but each lowers the confidence of those near it. */
export function crowdedCandidates(scored: Scored, minLength?: number): Candidate[] {
  const { transcript, scores } = scored;
  const natural = naturalMinLength(transcript.duration);
  const spacing = minLength ?? natural;
  const { starts, isOpen } = placesOf(scored, minLength);
  const totals = runningTotals(scores);
  const within = (time: number, reach: number): [number, number] => [
    firstAtLeast(starts, time - reach),
    firstAtLeast(starts, time + reach),
  ];

  const pooled = starts.map((start) => {
    const [first, end] = within(start, REACH);
    return totals[end]! - totals[first]!;
  });
  const standing = Float64Array.from(isOpen, Number);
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
    const start = starts[bestOf(within(starts[peak]!, REACH), ownScore)!]!;
    candidates.push({ start, confidence: Math.min(1, pooled[peak]!) * standing[peak]! });

    const [first, end] = within(start, Math.max(spacing, CROWDING_REACH * natural));
    for (let index = first; index < end; index++) {
      const distance = Math.abs(starts[index]! - start);
      const tooClose = distance === 0 || distance < spacing;
      standing[index]! *= tooClose ? 0 : 1 - CROWDING * Math.exp(-distance / (2 * natural));
    }
  }
}
