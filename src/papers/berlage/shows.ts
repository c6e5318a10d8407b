import type { Example } from '../../core/episode.ts';
import { segmentsFromTimes } from '../../evaluation/segments.ts';

export function hasOneReader({ transcript: { sentences } }: Example): boolean {
  return sentences.every(({ speaker }) => speaker !== undefined && speaker === sentences[0]!.speaker);
}

/** The number of words in each story of a show. */
export function storyLengths({ boundaries, transcript }: Example): number[] {
  return segmentsFromTimes(boundaries, transcript.sentences);
}
