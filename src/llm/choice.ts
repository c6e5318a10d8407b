// Which starts a model may choose from, and what is made of its choice.
import type { Candidate } from '../boundaries/candidates.ts';
import { mean } from '../core/statistics.ts';
import { MOST_EXCERPTS } from './questions.ts';

const OFFERED = { perHour: 45, fewest: 20 };
/** Excerpts that a part shows beyond each end of its own. */
const OVERLAP = 5;
/** Of episodes' own makers, nine in ten choose at least this well by Segue's confidences. Chance gives 0.5. */
const LEAST_AGREEMENT = 0.58;
/** A model that loses its way leaves one chapter of many times the mean length. */
const MOST_UNEVEN = 5.5;

/** What one request shows, and the candidates among them that its answer decides. */
interface Part {
  shown: Candidate[];
  decided: Candidate[];
}

const byStart = (left: Candidate, right: Candidate): number => left.start - right.start;

/** Segue's `own` starts and its next best candidates, in order of time. */
export function offer(
  own: readonly Candidate[],
  ranked: readonly Candidate[],
  duration: number,
): Candidate[] {
  const count = Math.max(
    OFFERED.fewest,
    Math.round((OFFERED.perHour * duration) / 3600),
    Math.round(1.5 * own.length),
  );
  const others = ranked.filter(({ start }) => own.every((taken) => Math.abs(taken.start - start) > 5));
  return [...own, ...others.slice(0, count - own.length)].sort(byStart);
}

export function inParts(offered: readonly Candidate[]): Part[] {
  const count = Math.max(1, Math.ceil((offered.length - 2 * OVERLAP) / (MOST_EXCERPTS - 2 * OVERLAP)));
  const step = (offered.length - 2 * OVERLAP) / count;
  return Array.from({ length: count }, (_, part) => {
    const [first, end] = [Math.round(part * step), Math.round((part + 1) * step) + 2 * OVERLAP];
    return {
      shown: offered.slice(first, end),
      decided: offered.slice(part > 0 ? first + OVERLAP : 0, part < count - 1 ? end - OVERLAP : end),
    };
  });
}

/**
 * Whether a choice looks like a reader's. The model saw no confidences, so if it tends to choose Segue's likelier
 * candidates (the area under the ROC curve), it has read the same signs in the words.
 */
export function isCredible(
  chosen: readonly Candidate[],
  offered: readonly Candidate[],
  own: readonly Candidate[],
  duration: number,
): boolean {
  if (chosen.length === 1) return own.length <= 2;
  const passed = offered.filter((candidate) => !chosen.includes(candidate));
  if (passed.length === 0) return own.length === offered.length;
  const wins = chosen
    .slice(1)
    .flatMap(({ confidence }) => passed.map((other) => Number(confidence > other.confidence)));
  const longest = Math.max(
    ...chosen.map(({ start }, index) => (chosen[index + 1]?.start ?? duration) - start),
  );
  return mean(wins) >= LEAST_AGREEMENT && longest <= (MOST_UNEVEN * duration) / chosen.length;
}

/** Holds a choice to the user's constraints. The least likely starts go first, and Segue's best fill the count. */
export function settle(
  chosen: readonly Candidate[],
  offered: readonly Candidate[],
  duration: number,
  { count, minLength = 0 }: { count?: number; minLength?: number },
): Candidate[] {
  const ranked = offered
    .slice(1)
    .sort(
      (left, right) =>
        Number(chosen.includes(right)) - Number(chosen.includes(left)) || right.confidence - left.confidence,
    );
  const kept = offered.slice(0, 1);
  for (const candidate of ranked) {
    if (count ? kept.length === count : !chosen.includes(candidate)) break;
    const edges = [...kept.map(({ start }) => start), duration];
    if (edges.every((edge) => Math.abs(edge - candidate.start) >= minLength)) kept.push(candidate);
  }
  return kept.sort(byStart);
}
