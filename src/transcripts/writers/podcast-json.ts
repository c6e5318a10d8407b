import { roundToMillisecond } from '../../core/time.ts';
import type { Sentence } from '../../core/transcript.ts';
import { spelledWords } from './words.ts';

/** Podcasting 2.0 JSON, with a segment for each sentence, or for each timed word. */
export function writePodcastJson(sentences: Sentence[], words = false): string {
  const segments = sentences.flatMap((sentence) =>
    ((words && spelledWords(sentence)) || [sentence]).map(({ start, end, text }) => ({
      speaker: sentence.speaker,
      startTime: roundToMillisecond(start),
      endTime: roundToMillisecond(end),
      body: text,
    })),
  );
  return `${JSON.stringify({ version: '1.0.0', segments }, undefined, 2)}\n`;
}
