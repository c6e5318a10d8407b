// Finds where a transcript's sentences lie in audio that may have had parts added or cut. No word is
// recognised: sentences start and end at pauses, and a run of pauses is as telling as a fingerprint.
import { clamp } from '../core/statistics.ts';
import type { Span } from '../core/time.ts';
import type { SpeechActivity } from './activity.ts';
import { distanceTo, pausesOf, pauseWeight } from './pauses.ts';

/** Seconds between the offsets that are tried. */
const STEP = 0.1;
/** Seconds of offset that are tried beyond the difference in length, and in all. */
const SLACK = 120;
const MAX_OFFSET = 1200;
/** Sentences further apart than this were timed one by one, not just cut from a shared cue. */
const REAL_GAP = 0.15;
/** The share of sentence edges that are at no pause even when the transcript is right. */
const STRAY_SHARE = 0.25;

// Scores are log-likelihood ratios: how much likelier the times are if the transcript fits than by chance.
const JUMP_COST = 16;
const DRIFT_COST = 4;
/** For an edge outside the audio: worse than a match, and better than the typical mismatch. */
const OUTSIDE = -0.3;

export interface Placement {
  /** Seconds to add to each sentence's times. */
  offsets: number[];
  /** Well above 0 when the sentences' edges meet the pauses, and below it when they don't. */
  evidence: number;
}

export function hasRealGap(before: Span | undefined, after: Span | undefined): boolean {
  return !before || !after || after.start - before.end > REAL_GAP;
}

/** The score of an edge at each step of the audio, when edges lie within about `spread` of `target(pause)`. */
function scoreCurve(activity: SpeechActivity, spread: number, target: (pause: Span) => Span): Float32Array {
  const density = new Float32Array(Math.ceil(activity.duration / STEP) + 1);
  for (const pause of pausesOf(activity)) {
    const span = target(pause);
    const last = Math.min(density.length - 1, (span.end + 3 * spread) / STEP);
    for (let step = Math.max(0, Math.ceil((span.start - 3 * spread) / STEP)); step <= last; step++) {
      const closeness = Math.exp(-((distanceTo(span, step * STEP) / spread) ** 2) / 2);
      density[step] = Math.max(density[step]!, pauseWeight(pause) * closeness);
    }
  }
  const average = density.reduce((total, value) => total + value) / density.length;
  return density.map((value) => Math.log(STRAY_SHARE + ((1 - STRAY_SHARE) * value) / average));
}

interface Edge {
  /** Its time in the transcript, in steps. */
  step: number;
  curve: Float32Array;
  weight: number;
}

function edgesOf(sentences: readonly Span[], activity: SpeechActivity): [Edge, Edge][] {
  const onsets = scoreCurve(activity, 0.2, ({ end }) => ({ start: end, end }));
  const endings = scoreCurve(activity, 0.25, ({ start }) => ({ start, end: start }));
  const pauses = scoreCurve(activity, 0.3, (pause) => pause);
  // Where two sentences share one time, it may lie anywhere in the pause, and each gets half the credit.
  const edge = (time: number, own: Float32Array, separate: boolean): Edge => ({
    step: Math.round(time / STEP),
    curve: separate ? own : pauses,
    weight: separate ? 1 : 0.5,
  });
  return sentences.map((sentence, index) => [
    edge(sentence.start, onsets, hasRealGap(sentences[index - 1], sentence)),
    edge(sentence.end, endings, hasRealGap(sentence, sentences[index + 1])),
  ]);
}

function indexOfBest(scores: Float32Array): number {
  let best = 0;
  for (let index = 1; index < scores.length; index++) if (scores[index]! > scores[best]!) best = index;
  return best;
}

/** Viterbi's best path through `count` offsets from `lowest` on. Between sentences it stays, drifts or jumps. */
function bestShifts(edges: [Edge, Edge][], lowest: number, count: number): number[] {
  const JUMP = 2;
  let scores = new Float32Array(count).fill(Number.NEGATIVE_INFINITY);
  scores[-lowest] = 0;
  const trail = edges.map((pair) => {
    const jumpedFrom = indexOfBest(scores);
    const moves = new Int8Array(count).fill(JUMP);
    const next = new Float32Array(count).fill(scores[jumpedFrom]! - JUMP_COST);
    for (const move of [0, -1, 1]) {
      const cost = move === 0 ? 0 : DRIFT_COST;
      for (let state = Math.max(0, move); state < count + Math.min(0, move); state++) {
        const score = scores[state - move]! - cost;
        if (score <= next[state]!) continue;
        next[state] = score;
        moves[state] = move;
      }
    }
    for (const { step, curve, weight } of pair) {
      for (let state = 0, at = step + lowest; state < count; state++, at++) {
        next[state]! += weight * (at >= 0 && at < curve.length ? curve[at]! : OUTSIDE);
      }
    }
    scores = next;
    return { moves, jumpedFrom };
  });

  let state = indexOfBest(scores);
  const backwards = trail.reverse().map(({ moves, jumpedFrom }) => {
    const shift = state + lowest;
    state = moves[state] === JUMP ? jumpedFrom : state - moves[state]!;
    return shift;
  });
  return backwards.reverse();
}

/** Needs at least one sentence. */
export function placeSentences(sentences: readonly Span[], activity: SpeechActivity): Placement {
  const extra = clamp(activity.duration - sentences.at(-1)!.end, -MAX_OFFSET, MAX_OFFSET);
  const lowest = Math.round((Math.min(0, extra) - SLACK) / STEP);
  const edges = edgesOf(sentences, activity);
  const shifts = bestShifts(edges, lowest, Math.round((Math.abs(extra) + 2 * SLACK) / STEP));

  let evidence = 0;
  for (const [index, shift] of shifts.entries()) {
    evidence -= Math.min(JUMP_COST, DRIFT_COST * Math.abs(shift - (shifts[index - 1] ?? 0)) ** 2);
    for (const { step, curve, weight } of edges[index]!) evidence += weight * (curve[step + shift] ?? 0);
  }
  return { offsets: shifts.map((shift) => shift * STEP), evidence };
}
