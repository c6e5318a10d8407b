import type { Span } from '../../src/core/time.ts';
import type { Sentence, Transcript } from '../../src/core/transcript.ts';

const CHARACTERS_A_SECOND = 16;

/** The passages spoken in a row, and the span of each. */
export function speak(passages: string[], language = 'en'): { transcript: Transcript; spans: Span[] } {
  const sentences: Sentence[] = [];
  let duration = 0;
  const spans = passages.map((passage) => {
    const start = duration;
    for (const text of passage.replace(/\s+/g, ' ').split(/(?<=[.?!]) |(?<=[。？！])(?=.)/)) {
      // In bytes, since a Chinese character takes about as long as three letters.
      const seconds = Math.ceil(Buffer.byteLength(text) / CHARACTERS_A_SECOND);
      sentences.push({ start: duration, end: duration + seconds, text });
      duration += seconds;
    }
    return { start, end: duration };
  });
  return { transcript: { sentences, duration, language }, spans };
}
