import { distanceTo } from '../audio/pauses.ts';
import type { Example } from '../core/episode.ts';
import type { Interlude } from '../core/interlude.ts';
import { floats, type Tensor, type Weights } from '../nn/tensor.ts';
import { isSameSound, unpackFingerprint } from './fingerprints.ts';
import { findLeadIns, standsOut } from './lead-ins.ts';

/** Seconds from a sound within which its makers' mark counts as being at it. */
const TOLERANCE = 8;
/** The fewest chapters that a jingle has started, and the least share of its playings that they are. */
const LEAST = { starts: 2, share: 0.4 };
/** How many sounds at chapter starts are tried as jingles, which keeps the time in step with the archive. */
const MOST_TRIED = 40;

interface Playing {
  fingerprint: Tensor;
  startsChapter: boolean;
}

function playingsOf({ transcript, interludes = [], boundaries }: Example): Playing[] {
  return [...findLeadIns(transcript.sentences, interludes).values()].filter(standsOut).map((interlude) => ({
    fingerprint: unpackFingerprint(interlude.fingerprint),
    startsChapter: boundaries.some((time) => distanceTo(interlude, time) <= TOLERANCE),
  }));
}

/**
 * Finds the sounds that recur at a show's chapter starts. Gives each one's fingerprint as `fingerprint.N`, the probability that
 * it starts a chapter as `probabilities`, and the share of all chapters that they start as `coverage`.
 */
export function learnJingles(examples: readonly Example[]): Weights {
  // The latest episodes come first, as a show that changes its jingles keeps the new ones.
  const left = new Set(examples.toReversed().flatMap(playingsOf));
  const jingles: Weights = new Map();
  const probabilities: number[] = [];
  let [tried, covered] = [0, 0];
  for (const { fingerprint, startsChapter } of left) {
    if (!startsChapter) continue;
    if (tried++ === MOST_TRIED) break;
    const playings = [...left].filter((other) => isSameSound(fingerprint, other.fingerprint));
    for (const playing of playings) left.delete(playing);
    const starts = playings.filter((playing) => playing.startsChapter).length;
    if (starts < LEAST.starts || starts < LEAST.share * playings.length) continue;
    jingles.set(`fingerprint.${probabilities.length}`, fingerprint);
    probabilities.push(starts / (playings.length + 1));
    covered += starts;
  }
  if (probabilities.length === 0) return jingles;
  const coverage = covered / (examples.flatMap(({ boundaries }) => boundaries).length + 1);
  return jingles.set('probabilities', floats(probabilities)).set('coverage', floats([coverage]));
}

/** For each lead-in that is one of the jingles, the probability that it starts a chapter. */
export function findJingles(leadIns: Map<number, Interlude>, jingles: Weights): Map<number, number> {
  const found = new Map<number, number>();
  const probabilities = jingles.get('probabilities')?.data;
  for (const [index, interlude] of leadIns) {
    if (!probabilities || !standsOut(interlude)) continue;
    const fingerprint = unpackFingerprint(interlude.fingerprint);
    const probability = probabilities.find((_, jingle) =>
      isSameSound(fingerprint, jingles.get(`fingerprint.${jingle}`)!),
    );
    if (probability) found.set(index, probability);
  }
  return found;
}

/** The share of the show's chapters that its jingles start. */
export function coverageOf(jingles: Weights): number {
  return jingles.get('coverage')?.data[0] ?? 0;
}
