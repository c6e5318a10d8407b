import type { Detail } from '../core/options.ts';
import { logit, sum, summingTo } from '../core/statistics.ts';
import {
  type Candidate,
  findPeaks,
  REACH,
  rankCandidates,
  type Scored,
  withConfidences,
} from './candidates.ts';
import { crowdedCandidates } from './crowding.ts';
import type { DecoderConfig } from './model.ts';
import { usualCount } from './pace.ts';

export interface Constraints {
  count?: number;
  detail?: Detail;
  minLength?: number;
  /** The show's own pace, in place of the model's. */
  chaptersPerHour?: number;
}

const DETAIL_FACTORS: Record<Detail, number> = { coarse: 0.55, normal: 1, fine: 1.7 };
/** An episode with no candidate as likely as this is one chapter. */
const LEAST_CONFIDENCE = 0.12;
/** Seconds below which a recording is a clip, and has no parts. */
const SHORTEST_EPISODE = 45;
/** Where the pace is known, the F1 that a count gives up for being e times the usual one. Clear evidence outweighs it. */
const PULL_TO_USUAL = 0.1;
/** How far a show's pace outweighs the number of chapters that a ranker expects. */
const TRUST_IN_PACE = 0.8;
/** However short an episode of however coarse a show, clear evidence can still cut it. */
const FEWEST_BOUNDARIES = 0.5;
/** Seconds. A candidate this near a better one may be its rival. */
const NEAR = 30;

/**
 * How many candidates to keep: the number with the highest expected F1. Confidences are probabilities, so
 * their sum is the hits to expect, and the sum of all scores the number of true boundaries.
 */
function naturalCount(
  scored: Scored,
  candidates: Candidate[],
  { calibrationScale, chaptersPerHour }: DecoderConfig,
): number {
  const usual = chaptersPerHour && usualCount(chaptersPerHour, scored.transcript.duration);
  const expected = calibrationScale * sum(scored.scores);
  let hits = 0;
  let best = { count: 0, merit: Number.NEGATIVE_INFINITY };
  for (const [index, { confidence }] of candidates.entries()) {
    if (calibrationScale * confidence < LEAST_CONFIDENCE) break;
    hits += Math.min(1, calibrationScale * confidence);
    const f1 = (2 * hits) / (index + 1 + expected);
    const merit = usual ? f1 - PULL_TO_USUAL * Math.log((index + 2) / usual) ** 2 : f1;
    if (merit > best.merit) best = { count: index + 1, merit };
  }
  return best.count;
}

/** Ranked scores, raised or lowered until they expect about as many boundaries as the show usually has. */
function scaledToPace(scored: Scored, chaptersPerHour: number): Scored {
  const peaks = findPeaks(scored);
  const usual = Math.max(FEWEST_BOUNDARIES, usualCount(chaptersPerHour, scored.transcript.duration) - 1);
  const boundaries = usual ** TRUST_IN_PACE * sum(scored.scores) ** (1 - TRUST_IN_PACE);
  const logits = peaks.map(({ confidence }) => logit(confidence));
  return { ...scored, scores: withConfidences(scored.scores, peaks, summingTo(boundaries, logits)) };
}

/** Without each candidate that may be only another place for a better one: the two add up to one boundary at most. */
function withoutRivals(candidates: Candidate[]): Candidate[] {
  const kept: Candidate[] = [];
  for (const { start, confidence } of candidates) {
    if (!kept.some((other) => Math.abs(other.start - start) < NEAR && other.confidence + confidence <= 1))
      kept.push({ start, confidence });
  }
  return kept;
}

/** Best first. Chapters come closer than they naturally would when that is the only way to reach `count`. */
function candidatesFor(
  scored: Scored,
  { isRanked }: DecoderConfig,
  { count = 0, minLength }: Constraints,
): Candidate[] {
  const find = isRanked ? rankCandidates : crowdedCandidates;
  if (minLength !== undefined) return find(scored, minLength);
  let candidates = isRanked ? withoutRivals(find(scored)) : find(scored);
  for (const spacing of [REACH, REACH / 2, 0]) {
    if (candidates.length < count - 1) candidates = find(scored, spacing);
  }
  return candidates;
}

/** The numbers of the sentences that score above `threshold`. */
export function startsAbove(scores: Iterable<number>, threshold: number): number[] {
  return [...scores].flatMap((score, index) => (score > threshold ? index : []));
}

/** A chapter can't be empty, so of sentences that start together only the first may open one. */
function candidatesAbove({ transcript: { sentences }, scores }: Scored, threshold: number): Candidate[] {
  return startsAbove(scores, threshold)
    .filter((index) => index > 0 && sentences[index]!.start > sentences[index - 1]!.start)
    .map((index) => ({ start: sentences[index]!.start, confidence: scores[index]! }));
}

/** The starts of all chapters after the first, in order. A `threshold` alone decides, unless there are constraints. */
export function decode(scored: Scored, config: DecoderConfig, constraints: Constraints = {}): Candidate[] {
  const { threshold } = config;
  const above = threshold === undefined ? undefined : candidatesAbove(scored, threshold);
  const { count, detail = 'normal', minLength, chaptersPerHour = config.chaptersPerHour } = constraints;
  if (above && count === undefined && minLength === undefined && detail === 'normal') return above;
  if (count === undefined && scored.transcript.duration < SHORTEST_EPISODE) return [];
  const paced = config.isRanked && chaptersPerHour ? scaledToPace(scored, chaptersPerHour) : scored;
  const candidates = candidatesFor(paced, config, constraints);
  const natural = above?.length ?? naturalCount(paced, candidates, { ...config, chaptersPerHour });
  const chapters = count ?? Math.round((natural + 1) * DETAIL_FACTORS[detail]);
  return candidates.slice(0, Math.max(0, chapters - 1)).sort((left, right) => left.start - right.start);
}
