import type { Sentence } from '../core/transcript.ts';
import { wordsOf } from '../transcripts/align.ts';
import { type Segments, segmentsFromStarts, segmentsFromTimes } from './segments.ts';

/** What B, WinPR, Pk and WindowDiff count. A number is a length of time in seconds. */
export type Unit = 'sentences' | 'words' | number;

/** Gives a function that cuts an episode's units at the ones that start nearest to some times. */
export function segmenterFor(
  unit: Unit,
  duration: number,
  sentences: readonly Sentence[],
): (times: readonly number[]) => Segments {
  if (typeof unit === 'number') {
    const length = Math.max(1, Math.ceil(duration / unit));
    return (times) =>
      segmentsFromStarts(
        times.map((time) => Math.round(time / unit)),
        length,
      );
  }
  const units = unit === 'words' ? sentences.flatMap(wordsOf).sort((a, b) => a.start - b.start) : sentences;
  return (times) => (units.length === 0 ? [1] : segmentsFromTimes(times, units));
}
