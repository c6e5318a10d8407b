import { readFileSync } from 'node:fs';
import path from 'word-list';

let words: Set<string> | undefined;

/** Whether a lower-case word is English, however rare. Names are not listed. */
export function isEnglishWord(key: string): boolean {
  words ??= new Set(readFileSync(path, 'utf8').split('\n'));
  return words.has(key);
}
