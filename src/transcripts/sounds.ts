// How alike two spellings are, for names that a recogniser has misheard.
import { longestCommonSubsequence } from '../core/subsequence.ts';

/** Without case, accents, spaces, punctuation or a possessive ending. */
export function bareLetters(text: string): string {
  return text
    .toLowerCase()
    .normalize('NFD')
    .replace(/['’]s\P{L}*$|[^\p{L}\p{N}]/gu, '');
}

const LIKE_SOUNDS: [RegExp, string][] = [
  [/ph|[vw]/g, 'f'],
  [/c(?=[eiy])|z/g, 's'],
  [/x/g, 'ks'],
  [/[cgq]/g, 'k'],
  [/b/g, 'p'],
  [/d/g, 't'],
  [/[aeiouyh]/g, ''],
  [/(.)\1+/g, '$1'],
];

/** The consonants, with those that a recogniser confuses made one. */
export function soundOf(letters: string): string {
  return LIKE_SOUNDS.reduce((sound, [pattern, like]) => sound.replace(pattern, like), letters);
}

/** From 0 to 1: the share of their letters that two spellings have in common, in order. */
export function likeness(left: string, right: string): number {
  return (2 * longestCommonSubsequence(left, [...right])) / ([...left, ...right].length || 1);
}
