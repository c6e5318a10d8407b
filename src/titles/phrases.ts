import type { Language, PhraseKind } from './languages/language.ts';
import type { Passage } from './passages.ts';
import { TITLE_WORDS } from './style.ts';
import { Tag, type Token, textOf } from './tokens.ts';

/** Words that were said together, and that make sense alone. */
export interface Phrase {
  kind: PhraseKind;
  text: string;
  tokens: Token[];
  /** Of its content words, in order. */
  stems: string[];
  /** Where the chapter says it, in tokens from its start. */
  positions: number[];
  /** How often it was said with no further word of a longer compound before or after it. */
  timesWhole: number;
  /** How often it was said with no article or possessive before it, as a title would have it. */
  timesBare: number;
}

/** Every phrase in a chapter that the language's grammar allows. They overlap. */
export function findPhrases({ lines }: Passage, { grammar }: Language): Phrase[] {
  const patterns = grammar.map(([kind, pattern]) => [kind, new RegExp(`(?=(${pattern}))`, 'g')] as const);
  const phrases = new Map<string, Phrase>();
  let position = 0;
  for (const line of lines) {
    const tags = line.tokens.map(({ tag }) => tag).join('');
    for (const [kind, pattern] of patterns) {
      for (const { index: start, 1: match } of tags.matchAll(pattern)) {
        if (match!.length > TITLE_WORDS.most) continue;
        const end = start + match!.length;
        const tokens = line.tokens.slice(start, end).filter(({ tag }) => tag !== Tag.filler);
        const text = textOf(tokens);
        const key = text.toLowerCase();
        if (!phrases.has(key)) {
          const stems = line.stems.slice(start, end).filter((stem) => stem !== undefined);
          phrases.set(key, { kind, text, tokens, stems, positions: [], timesWhole: 0, timesBare: 0 });
        }
        const phrase = phrases.get(key)!;
        if (phrase.positions.at(-1) === position + start) continue;
        phrase.positions.push(position + start);
        if (!/[ANM]{2}/.test(`${tags[start - 1]}${tags[start]} ${tags[end - 1]}${tags[end]}`))
          phrase.timesWhole++;
        if (!/[TDOKY][AH]?$/.test(tags.slice(Math.max(0, start - 2), start))) phrase.timesBare++;
      }
    }
    position += tags.length;
  }
  // "The war of the war" is a speaker starting again, and "the mayor's" is only the start of a phrase.
  return [...phrases.values()].filter(
    ({ stems, tokens }) =>
      stems.length > 0 && new Set(stems).size === stems.length && !tokens.at(-1)!.key.endsWith("'s"),
  );
}
