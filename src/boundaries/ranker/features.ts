// What the ranker knows of each candidate, and of each chapter that two candidates would enclose.
import { logit, sum } from '../../core/statistics.ts';
import type { Transcript } from '../../core/transcript.ts';
import type { Tensor } from '../../nn/tensor.ts';
import { findPeaks, type Peak } from '../candidates.ts';
import type { Evidence } from '../evidence.ts';
import { paceOfCount, usualCount } from '../pace.ts';
import { type Coherence, lexicalCoherence, meaningsOf, semanticCoherence } from './coherence.ts';
import type { Lattice } from './lattice.ts';

/** How many candidates are ranked: in an hour-long episode, and at least for each chapter to expect. */
const RANKED = { perHour: 50, perChapter: 3 };
/** The most candidates that one chapter may span, so that the work grows in step with the episode. */
const LONGEST_ARC = 80;
/** Paces are measured from this one, which keeps their features near 0. */
const UNIT_PACE = 12;
/** Coherence is measured on the scales of a brief and of a long chapter. */
const PRIOR_SENTENCES = [3, 20];
/** What ends this early may be a cold open in talk, but in a bulletin is the first story's headline. */
const HEADLINE_SECONDS = 15;
/** The logit that stands for the grade of a candidate too weak for the reranker to read. */
const UNREAD_GRADE = -1;

/** All that the earlier stages found in an episode. */
export interface Observed {
  transcript: Transcript;
  evidence: Evidence;
  /** The combiner's. */
  probabilities: Float32Array;
  /** Each sentence's meaning: [sentences, width]. */
  embeddings: Tensor;
}

/** The best peaks, in the order of time. */
export function shortlist({ transcript, probabilities }: Observed): Peak[] {
  const count = Math.max(
    usualCount(RANKED.perHour, transcript.duration),
    RANKED.perChapter * sum(probabilities),
  );
  return findPeaks({ transcript, scores: probabilities })
    .slice(0, Math.ceil(count))
    .sort((left, right) => left.start - right.start);
}

/** The chapters an hour that the earlier stages expect. */
export function apparentPace({ transcript, probabilities }: Observed): number {
  return paceOfCount(sum(probabilities) + 1, transcript.duration);
}

/** A logit that stays moderate where a pool's probabilities add up to 1 or more. */
function pooledLogit(probability: number): number {
  return logit(0.98 * Math.min(1, probability) + 1e-3);
}

/** A column's value for a whole pool of sentences. */
function pooled(evidence: Evidence, name: string, pool: number[]): number {
  const read = pool.filter((at) => !['reranker', 'grade'].includes(name) || evidence.reranked![at]);
  const values = read.map((at) => evidence[name]![at]!);
  if (name === 'grade') {
    // A grade is for a place, and counts most at the sentence that would open the chapter.
    const odds = read.map((at) => Math.exp(evidence.reranker![at]!));
    return read.length ? sum(values.map((value, index) => value * odds[index]!)) / sum(odds) : UNREAD_GRADE;
  }
  if (name === 'bilstm') return pooledLogit(sum(values));
  if (name === 'signposts') return Math.max(0, ...values);
  return Math.log(sum(values.map(Math.exp)) + 1e-2);
}

function startFeatures(observed: Observed, peaks: Peak[], columns: readonly string[]): number[][] {
  const { transcript, evidence, probabilities } = observed;
  const episode = [1, Math.log(apparentPace(observed) / UNIT_PACE), Math.log(transcript.duration / 3600)];
  return peaks.map(({ start, confidence, sentence, pool }) => [
    ...episode,
    start / transcript.duration,
    Math.exp(-start / HEADLINE_SECONDS),
    pooledLogit(confidence),
    Math.max(0, pooledLogit(confidence)),
    pooledLogit(probabilities[sentence]!),
    ...columns.map((name) => pooled(evidence, name, pool)),
  ]);
}

/** For each node, the features of the chapters that run from it to each later one. */
function chapterFeatures(times: number[], coherences: Coherence[], usualSeconds: number): number[][][] {
  return times.slice(0, -1).map((start, from) => {
    const runs = coherences.map((open) => open());
    return times.slice(from + 1, from + 1 + LONGEST_ARC).map((end, offset) => {
      const length = Math.log((end - start) / usualSeconds);
      // Openings and closings have lengths of their own.
      const lengths = [true, from === 0, end === times.at(-1)].flatMap((applies) =>
        applies ? [length, length ** 2, Math.exp((start - end) / 60)] : [0, 0, 0],
      );
      return [...runs.map((extend) => extend(from + offset)), ...lengths];
    });
  });
}

/** `columns` names the evidence to read. The first feature of each start is left for `atPace`. */
export function latticeOf(observed: Observed, peaks: Peak[], columns: readonly string[]): Lattice {
  const { transcript, probabilities, embeddings } = observed;
  const { sentences, duration } = transcript;
  const cuts = [0, ...peaks.map(({ sentence }) => sentence), sentences.length];
  const blocks = cuts
    .slice(1)
    .map((end, block) => Array.from({ length: end - cuts[block]! }, (_, at) => cuts[block]! + at));
  const meanings = meaningsOf(sentences, embeddings);
  const chapters = chapterFeatures(
    [0, ...peaks.map(({ start }) => start), duration],
    [
      lexicalCoherence(sentences, blocks),
      ...PRIOR_SENTENCES.map((prior) => semanticCoherence(meanings, blocks, prior)),
    ],
    duration / (sum(probabilities) + 1),
  );
  // Each feature has a second weight, which counts as far as the episode is more varied than most.
  const gate = 4 * (meanings.variety - 0.5);
  const gated = (features: number[]): number[] => [...features, ...features.map((value) => gate * value)];
  return {
    starts: startFeatures(observed, peaks, columns).map((features) =>
      Float32Array.from([0, ...gated(features)]),
    ),
    arcs: chapters.flatMap((later, from) =>
      later.map((features, offset) => ({
        from,
        to: from + 1 + offset,
        features: Float32Array.from(gated(features)),
      })),
    ),
  };
}

/** The lattice, told how many chapters an hour are wanted. */
export function atPace({ starts, arcs }: Lattice, pace: number): Lattice {
  return { starts: starts.map((features) => features.with(0, Math.log(pace / UNIT_PACE))), arcs };
}
