import { roundToMillisecond } from '../core/time.ts';
import { type PrecisionRecall, precisionRecall } from './precision-recall.ts';

/** A start this early opens the episode, which every system gets right. */
const OPENING_SECONDS = 5;

/** The chapter starts that are scored: those after the first five seconds. */
export function scoredStarts(starts: readonly number[]): number[] {
  return starts.filter((start) => start > OPENING_SECONDS);
}

/** Pairs times within `tolerance` one to one, closest first, then earliest. Gives each pair's indices. */
export function matchTimes(
  reference: readonly number[],
  predicted: readonly number[],
  tolerance: number,
): [reference: number, predicted: number][] {
  const guesses = predicted.map((time, index) => ({ time, index })).sort((a, b) => a.time - b.time);
  const truths = reference.map((time, index) => ({ time, index })).sort((a, b) => a.time - b.time);
  const pairs: { truth: number; guess: number; distance: number }[] = [];
  let first = 0;
  for (const truth of truths) {
    for (let next = first; next < guesses.length; next++) {
      // Rounded, since 25.1 - 10.1 is a little over 15 in floating point.
      const offset = roundToMillisecond(guesses[next]!.time - truth.time);
      if (offset > tolerance) break;
      if (offset < -tolerance) first = next + 1;
      else pairs.push({ truth: truth.index, guess: guesses[next]!.index, distance: Math.abs(offset) });
    }
  }

  const matches = new Map<number, number>();
  const used = new Set<number>();
  for (const { truth, guess } of pairs.sort((a, b) => a.distance - b.distance)) {
    if (matches.has(truth) || used.has(guess)) continue;
    matches.set(truth, guess);
    used.add(guess);
  }
  return [...matches];
}

/** Scores one episode's chapter starts, in seconds. Starts in the first five seconds are dropped. */
export function boundaryScores(
  reference: readonly number[],
  predicted: readonly number[],
  tolerance = 15,
): PrecisionRecall {
  const truths = scoredStarts(reference);
  const guesses = scoredStarts(predicted);
  return precisionRecall(matchTimes(truths, guesses, tolerance).length, guesses.length, truths.length);
}

/** The F1 of {@link boundaryScores}. */
export function boundaryF1(
  reference: readonly number[],
  predicted: readonly number[],
  tolerance = 15,
): number {
  return boundaryScores(reference, predicted, tolerance).f1;
}
