import { expect, test } from 'vitest';
import { combine } from '../../src/boundaries/combine.ts';
import { readModel } from '../../src/boundaries/model.ts';
import { reranker } from '../../src/boundaries/scorers/reranker.ts';
import { shippedModel } from '../../src/boundaries/shipped.ts';
import { sum } from '../../src/core/statistics.ts';
import { Encoders } from '../../src/features/encoders.ts';
import { ResultCache } from '../../src/files/result-cache.ts';
import { Runtime } from '../../src/nn/runtime.ts';
import { scratchFolder } from '../support/cli.ts';

const talk = [
  'We had the bridge inspected twice that winter.',
  'The engineers found cracks in both of the northern piers.',
  'So the council closed it, and traffic went round by the ford.',
  'It took them until the summer to find the money.',
  'And in the end the repairs cost less than anyone had feared.',
  'Well, I am glad that it worked out.',
  'I want to change gears now and ask about your new book on beekeeping.',
  'What made you decide to write it?',
  'I have kept bees since I was a child.',
  'My grandmother had six hives behind her house.',
  'She taught me how to find the queen.',
];
const transcript = {
  sentences: talk.map((text, index) => ({ text, start: 5 * index, end: 5 * index + 5 })),
  duration: 5 * talk.length,
};
/** A first stage that is two sentences early. */
const early = Float32Array.from(talk, (_, index) => (index === 4 ? 0.3 : 0.04));

test('a boundary moves to the sentence that opens the new subject, and a second reading comes from the cache', async () => {
  const model = await readModel(shippedModel());
  const cache = new ResultCache(scratchFolder());
  const scorer = await reranker.load(
    model,
    new Encoders(new Runtime(), cache, model.textModel, model.weights),
  );
  const evidence = await scorer
    .score({ transcript }, { bilstm: early }, {})
    .finally(() => scorer.dispose?.());
  const combined = combine({ bilstm: early, ...evidence });
  expect(combined.indexOf(Math.max(...combined))).toBe(6);
  expect(sum(combined)).toBeCloseTo(sum(early), 3);

  const steps = [];
  const task = { onProgress: (step) => steps.push(step) };
  expect(await scorer.score({ transcript }, { bilstm: early }, task)).toEqual(evidence);
  expect(steps).toEqual([]);
});

test('probabilities of exactly 0 and 1 stay numbers from 0 to 1', () => {
  const combined = combine({
    bilstm: Float32Array.of(0, 1, 0),
    reranker: Float32Array.of(3, -5, 1),
    reranked: Float32Array.of(1, 1, 1),
  });
  expect(combined.every((probability) => probability >= 0 && probability <= 1)).toBe(true);
  expect(sum(combined)).toBeCloseTo(1, 3);
});
