import { expect, test } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { evenStarts, lexicalTiling } from '../../src/evaluation/baselines.ts';

const transcriptOf = (texts) => ({
  sentences: texts.map((text, index) => ({ text, start: index * 5, end: index * 5 + 5 })),
  duration: texts.length * 5,
});

test('even starts leave no empty last chapter', () => {
  expect([evenStarts(0), evenStarts(600), evenStarts(601)]).toEqual([[0], [0, 300], [0, 300, 600]]);
});

test('lexical tiling cuts where the vocabulary changes', () => {
  const random = new Random(1);
  const topic = (name, length) =>
    Array.from({ length }, () => `The ${name}${random.below(6)} and the ${name}${random.below(6)}.`);
  const transcript = transcriptOf([...topic('bee', 70), ...topic('tax', 50), ...topic('ship', 80)]);
  expect(lexicalTiling(transcript)).toEqual([0, 350, 600]);
});

test('lexical tiling gives one chapter where nothing changes', () => {
  expect(lexicalTiling(transcriptOf([]))).toEqual([0]);
  expect(lexicalTiling(transcriptOf(Array(200).fill('The same again.')))).toEqual([0]);
});
