import type { Sentence, Word } from '../../core/transcript.ts';

/** A sentence's timed words, where they spell its text with a space after each. Chinese words, for one, don't. */
export function spelledWords({ words, text }: Sentence): Word[] | undefined {
  return words?.map((word) => word.text).join(' ') === text ? words : undefined;
}
