// Finds where a transcript's sentences lie in audio that may have had parts added or cut. No word is
// recognised: sentences start and end at pauses, and a run of pauses is as telling as a fingerprint.
import { clamp, mean, sum } from '../core/statistics.ts';
import type { Span } from '../core/time.ts';
import type { SpeechActivity } from './activity.ts';
import { distanceTo, pausesOf, pauseWeight } from './pauses.ts';

/** Seconds between the offsets that are tried. */
const STEP = 0.1;
/** Seconds of offset that are tried beyond the difference in length. */
const SLACK = 120;
/** Sentences × offsets: this bounds the search's time and memory. */
const MAX_CELLS = 5e7;
/** Loosely timed sentences may overlap by this much. */
const OVERLAP_STEPS = 15;
/** Sentences further apart than this were timed one by one, not just cut from a shared cue. */
const REAL_GAP = 0.15;
/** The share of sentence edges that are at no pause even when the transcript is right. */
const STRAY_SHARE = 0.25;

// Scores are log-likelihood ratios: how much likelier the times are if the transcript fits than by chance.
const JUMP_COST = 16;
const DRIFT_COST = 4;
/** For a sentence that is found nowhere: worse than a match, and better than the typical mismatch. */
const UNPLACED_COST = 0.15;

export interface Placement {
  /** Seconds to add to each sentence's times; `undefined` for one that was cut from the audio. */
  offsets: (number | undefined)[];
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
    const last = Math.min(density.length - 1, (span.end + 6 * spread) / STEP);
    for (let step = Math.max(0, Math.ceil((span.start - 6 * spread) / STEP)); step <= last; step++) {
      const closeness = Math.exp(-distanceTo(span, step * STEP) / spread);
      density[step] = Math.max(density[step]!, pauseWeight(pause) * closeness);
    }
  }
  const average = mean(density);
  return density.map((value) => Math.log(STRAY_SHARE + ((1 - STRAY_SHARE) * value) / average));
}

interface Edge {
  /** Its time in the transcript, in steps. */
  step: number;
  curve: Float32Array;
  weight: number;
}

function edgesOf(sentences: readonly Span[], activity: SpeechActivity): Edge[][] {
  const onsets = scoreCurve(activity, 0.25, ({ end }) => ({ start: end, end }));
  const endings = scoreCurve(activity, 0.3, ({ start }) => ({ start, end: start }));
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

/** A shift in steps for each sentence; `undefined` where it has none. */
type Shifts = (number | undefined)[];

/**
 * Viterbi's best path through `count` shifts from `lowest` on. From one sentence to the next it stays,
 * drifts by a step, or jumps, and a jump may leave any number of sentences unplaced.
 */
function bestShifts(edges: Edge[][], lowest: number, count: number): Shifts {
  const JUMP = 2;
  const UNPLACED = -1;
  let scores = new Float32Array(count).fill(Number.NEGATIVE_INFINITY);
  scores[-lowest] = 0;
  let unplaced = Number.NEGATIVE_INFINITY;
  const leader = (): number => {
    const best = indexOfBest(scores);
    return scores[best]! >= unplaced ? best : UNPLACED;
  };

  const trail = edges.map((pair) => {
    const jumpedFrom = leader();
    const lead = scores[jumpedFrom] ?? unplaced;
    const moves = new Int8Array(count).fill(JUMP);
    const next = new Float32Array(count).fill(lead - JUMP_COST);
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
        next[state]! += weight * (at >= 0 && at < curve.length ? curve[at]! : Math.log(STRAY_SHARE));
      }
    }
    unplaced = lead - UNPLACED_COST;
    scores = next;
    return { moves, jumpedFrom };
  });

  let state = leader();
  const backwards = trail.reverse().map(({ moves, jumpedFrom }) => {
    const shift = state === UNPLACED ? undefined : state + lowest;
    const move = moves[state] ?? JUMP;
    state = move === JUMP ? jumpedFrom : state - move;
    return shift;
  });
  return backwards.reverse();
}

/** An edge outside the audio says nothing either way. */
function scoreOf(edges: Edge[], shift: number): number {
  return sum(edges.map(({ step, curve, weight }) => weight * (curve[step + shift] ?? 0)));
}

/** Gives each run of unplaced sentences the better of its neighbours' shifts, where the audio has room. */
function fillIn(shifts: Shifts, edges: Edge[][]): Shifts {
  const filled = [...shifts];
  for (let first = shifts.indexOf(undefined); first >= 0; ) {
    let end = first;
    while (end < shifts.length && shifts[end] === undefined) end++;
    const run = edges.slice(first, end).flat();
    const before = shifts[first - 1] ?? shifts[end] ?? 0;
    const after = shifts[end] ?? before;
    const wasCut = before - after > (run.at(-1)!.step - run[0]!.step) / 2;
    if (!wasCut) filled.fill(scoreOf(run, before) >= scoreOf(run, after) ? before : after, first, end);
    first = shifts.indexOf(undefined, end);
  }
  return filled;
}

/** After a cut, the sentences on both sides may claim the same audio. Keeps those that fit it best. */
function settleClaims(shifts: Shifts, edges: Edge[][]): Shifts {
  const claims = shifts.flatMap((shift, index) => {
    if (shift === undefined) return [];
    const [start, end] = edges[index]!.map(({ step }) => step + shift) as [number, number];
    return { index, shift, start, end, score: scoreOf(edges[index]!, shift) };
  });
  const settled = [...shifts];
  for (const [at, next] of claims.entries()) {
    const last = claims[at - 1];
    if (!last || last.shift - next.shift <= OVERLAP_STEPS) continue;
    const earlier = claims.slice(0, at).filter(({ end }) => end > next.start);
    const later = claims.slice(at).filter(({ start }) => start < last.end);
    const losers = [next.start, ...earlier.map(({ end }) => end)].map((cut) => [
      ...earlier.filter(({ end }) => end > cut + OVERLAP_STEPS),
      ...later.filter(({ start }) => start < cut - OVERLAP_STEPS),
    ]);
    const savings = Float32Array.from(losers, (lost) => -sum(lost.map(({ score }) => score)));
    for (const { index } of losers[indexOfBest(savings)]!) settled[index] = undefined;
  }
  return settled;
}

/** Needs at least one sentence. */
export function placeSentences(sentences: readonly Span[], activity: SpeechActivity): Placement {
  const most = (MAX_CELLS / Math.max(1000, sentences.length)) * STEP;
  const extra = clamp(activity.duration - sentences.at(-1)!.end, -most, most);
  const lowest = Math.round((Math.min(0, extra) - SLACK) / STEP);
  const edges = edgesOf(sentences, activity);
  const path = bestShifts(edges, lowest, Math.round((Math.abs(extra) + 2 * SLACK) / STEP));
  const shifts = settleClaims(fillIn(path, edges), edges);

  let evidence = 0;
  let previous = 0;
  for (const [index, shift] of shifts.entries()) {
    if (shift === undefined) continue;
    evidence += scoreOf(edges[index]!, shift) - Math.min(JUMP_COST, DRIFT_COST * Math.abs(shift - previous));
    previous = shift;
  }
  return { offsets: shifts.map((shift) => shift && shift * STEP), evidence };
}
