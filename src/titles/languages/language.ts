import type { Token } from '../tokens.ts';

/** The shapes of title. Only `noun` phrases are joined in pairs. */
export const PHRASE_KINDS = ['noun', 'linked', 'question'] as const;

export type PhraseKind = (typeof PHRASE_KINDS)[number];

/** What titles need to know of a language. */
export interface Language {
  /** Sets the tag of every word in an episode's lines. */
  tag(lines: readonly Token[][]): void;
  /** Whether a lower-case word is too common to name a subject. */
  isStopWord(key: string): boolean;
  /** The part that a lower-case word shares with its other forms. */
  stem(key: string): string;
  /** Regular expressions over a line's tags. Whatever one matches reads well without its context. */
  grammar: [kind: PhraseKind, pattern: string][];
}
