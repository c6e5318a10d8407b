import type { Lexicon } from '../lexicon.ts';
import type { Token } from '../tokens.ts';

/** A `noun` phrase is a term, which titles may combine. The others relate two terms as the speaker did. */
export type PhraseKind = 'noun' | 'linked' | 'list';

/** What titles need to know of a language. */
export interface Language {
  /** Sets the tag of every word in an episode's lines. It may cut them into other words. */
  tag(lines: readonly Token[][]): void;
  /** Whether a lower-case word is too common to name a subject. */
  isStopWord(key: string): boolean;
  /** The part that a lower-case word shares with its other forms. */
  stem(key: string): string;
  /** Regular expressions over a line's tags. Whatever one matches reads well without its context. */
  grammar: [kind: PhraseKind, pattern: string][];
  /** Fits the words that Segue puts between phrases to a title, and to the lines that they came from. */
  polish?(title: string, lines: readonly { tokens: Token[] }[]): string;
  lexicon?: Lexicon;
}
