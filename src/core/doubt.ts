import type { Candidate, ChapterList } from './chapter.ts';
import { sum } from './statistics.ts';

/** A candidate below this isn't worth a listen. */
const LEAST_CONFIDENCE = 0.1;
/** Seconds within which a candidate and a chapter's start are the same boundary. */
const SAME_BOUNDARY = 15;

/** The likely candidates, still best first, on which no chapter starts. */
export function leftOutOf(
  candidates: readonly Candidate[],
  chapters: readonly { start: number }[],
): Candidate[] {
  return candidates.filter(
    ({ start, confidence }) =>
      confidence >= LEAST_CONFIDENCE &&
      chapters.every((chapter) => Math.abs(chapter.start - start) > SAME_BOUNDARY),
  );
}

/**
 * How wrong an episode's boundaries are expected to be, from 0 to 1: one minus their expected F1. Unlike a mean
 * confidence, it rises when sure chapters stand among missed ones. A list that Segue didn't place has none.
 */
export function doubtOf({ chapters, leftOut = [] }: ChapterList): number | undefined {
  if (chapters.every(({ confidence }) => confidence === undefined)) return undefined;
  const boundaries = chapters.filter(({ hidden }) => !hidden).slice(1);
  const hits = sum(boundaries.map(({ confidence = 1 }) => confidence));
  const errors = boundaries.length - hits + sum(leftOut.map(({ confidence }) => confidence));
  // An episode of one chapter has no hits, and is only as doubtful as what was left out.
  return Number((errors / Math.max(1, 2 * hits + errors)).toFixed(3));
}
