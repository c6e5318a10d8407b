import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Encoders } from '../../../src/features/encoders.ts';
import { asWords, probabilitiesBySentence } from '../../../src/features/words.ts';
import { PipelineContext } from '../../../src/pipeline/context.ts';
import { readEncoderWeights } from '../../../src/training/encoder-weights.ts';
import { scratchFolder } from '../../support/cli.ts';

const episode = {
  transcript: {
    duration: 8,
    sentences: [
      { text: 'The “café” zzz cat’s.', start: 0, end: 4 },
      { text: 'Cat, the cat, cat.', start: 5, end: 8 },
    ],
  },
};

test("a word's chance goes to the nearest start of a sentence", () => {
  const byWord = Float32Array.of(0, 0, 0, 0.25, 0.5, 0.125, 0, 0.5);
  expect([...probabilitiesBySentence(episode, byWord)]).toEqual([0, 0.875]);
});

async function encodersOf(content: string) {
  const txt = join(scratchFolder(), 'vectors.txt');
  writeFileSync(txt, content);
  const { runtime, cache } = new PipelineContext({ cache: false });
  return new Encoders(runtime, cache, '', await readEncoderWeights(['txt'], { txt }, runtime, {}));
}

test.each([
  ['GloVe', 'the 1 2\ncafé 3 4\n. . . 9 9\ncat 4 -6e0\n'],
  ['fastText', '3 2\nthe 1 2 \ncafé 3 4 \ncat 4 -6 \n'],
  ['Windows', '\ufeff3 2\r\nthe 1 2\r\ncafé 3 4\r\n\r\ncat 4 -6'],
])('txt reads vectors as %s writes them', async (_, content) => {
  const encoders = await encodersOf(content);
  const byWord = await encoders.encode('txt', asWords(episode), {});
  expect([...byWord.data.subarray(0, 10)]).toEqual([1, 2, 3, 4, 0, 0, 4, -6, 4, -6]);
  expect([...(await encoders.encode('txt', episode, {})).data]).toEqual([2, 0, 3.25, -4]);
});

test.each([
  ['the 1 2\ncat 3\n', /Line 2 of .* is not a word and its vector/],
  ['Some notes\n', /Line 1 of/],
  ['', /holds no word vectors/],
])('txt refuses %j', async (content, message) => {
  await expect(encodersOf(content)).rejects.toThrow(message);
});
