import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import path from 'word-list';
import { isEnglishWord } from '../../src/titles/dictionary.ts';

test('the dictionary knows just the words of its list', () => {
  const words = readFileSync(path, 'utf8').split('\n');
  const listed = new Set(words);
  const sample = [...words.filter((_, index) => index % 97 === 0), words.at(-1)!];
  const keys = sample.flatMap((word) => [word, word.slice(1), word.slice(0, -1), `${word}q`]);
  expect(keys.filter((key) => isEnglishWord(key) !== listed.has(key))).toEqual([]);
  expect(['', 'podcast', 'kubernetes'].map(isEnglishWord)).toEqual([false, true, false]);
});
