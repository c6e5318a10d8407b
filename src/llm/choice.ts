// Which starts a model may choose from, and what is made of its choice.
import type { Candidate } from '../boundaries/candidates.ts';
import { mean } from '../core/statistics.ts';
import { MOST_EXCERPTS } from './questions.ts';

const OFFERED = { perHour: 42, fewest: 20 };
/** There is a decoy for every so many candidates, and it lies this many seconds from all of them. */
const DECOYS = { every: 7, fewest: 6, clearance: 20 };
/** Excerpts that a part shows beyond each end of its own. */
const OVERLAP = 5;
/** Of episodes' own makers, nine in ten choose at least this well by Segue's confidences. Chance gives 0.5. */
const LEAST_AGREEMENT = 0.58;
/** How much more agreement is asked of a model that takes every decoy. */
const DECOY_PENALTY = 0.6;
/** A model that loses its way leaves one chapter of many times the mean length. */
const MOST_UNEVEN = 5.5;

/** A decoy is a place in the thick of the talk, which a model chooses only if it isn't reading. */
interface Offered extends Candidate {
  isDecoy?: boolean;
}

/** What one request shows, and the candidates among them that its answer decides. */
interface Part {
  shown: Candidate[];
  decided: Candidate[];
}

const byStart = (left: Candidate, right: Candidate): number => left.start - right.start;

/** The least likely place in each of some equal stretches of the episode. */
function decoysFor(offered: readonly Candidate[], ranked: readonly Candidate[], duration: number): Offered[] {
  const count = Math.max(DECOYS.fewest, Math.round(offered.length / DECOYS.every));
  const isClear = (time: number): boolean =>
    offered.every(({ start }) => Math.abs(start - time) >= DECOYS.clearance);
  return Array.from({ length: count }, (_, stretch) =>
    ranked.findLast(({ start }) => Math.floor((count * start) / duration) === stretch && isClear(start)),
  ).flatMap((decoy) => (decoy ? { ...decoy, isDecoy: true } : []));
}

/** Segue's `own` starts, its next best candidates and some decoys, in order of time. */
export function offer(own: readonly Candidate[], ranked: readonly Candidate[], duration: number): Offered[] {
  const count = Math.max(
    OFFERED.fewest,
    Math.round((OFFERED.perHour * duration) / 3600),
    Math.round(1.5 * own.length),
  );
  const others = ranked.filter(({ start }) => own.every((taken) => Math.abs(taken.start - start) > 5));
  const likely = [...own, ...others.slice(0, count - own.length)];
  return [...likely, ...decoysFor(likely, ranked, duration)].sort(byStart);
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
  chosen: readonly Offered[],
  offered: readonly Offered[],
  own: readonly Candidate[],
  duration: number,
): boolean {
  if (chosen.length === 1) return own.length <= 2;
  // Passing over decoys is too easy to earn any credit.
  const passed = offered.filter((candidate) => !candidate.isDecoy && !chosen.includes(candidate));
  if (passed.length === 0) return own.length === chosen.length;
  const agreement = mean(
    chosen.slice(1).flatMap(({ confidence }) => passed.map((other) => Number(confidence > other.confidence))),
  );
  const fooled = mean(
    offered.filter(({ isDecoy }) => isDecoy).map((decoy) => Number(chosen.includes(decoy))),
  );
  const longest = Math.max(
    ...chosen.map(({ start }, index) => (chosen[index + 1]?.start ?? duration) - start),
  );
  return (
    agreement >= LEAST_AGREEMENT + DECOY_PENALTY * fooled &&
    longest <= (MOST_UNEVEN * duration) / chosen.length
  );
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
