import { afterAll, expect, test } from 'vitest';
import { readModel } from '../../src/boundaries/model.ts';
import { Reviewer } from '../../src/boundaries/reviewer.ts';
import { shippedModel } from '../../src/boundaries/shipped.ts';
import { sum } from '../../src/core/statistics.ts';
import { ResultCache } from '../../src/files/result-cache.ts';
import { Runtime } from '../../src/nn/runtime.ts';
import { scratchFolder } from '../support/cli.ts';

const model = await readModel(shippedModel());
const runtime = new Runtime();
const reviewer = new Reviewer(model, { runtime, cache: new ResultCache() });
afterAll(() => reviewer.dispose());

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

test('a boundary moves to the sentence that opens the new subject, and the count to expect stays', async () => {
  const reviewed = await reviewer.review(transcript, early, {});
  expect(reviewed.indexOf(Math.max(...reviewed))).toBe(6);
  expect(sum(reviewed)).toBeCloseTo(sum(early), 3);
});

test('chances of exactly 0 and 1 stay numbers from 0 to 1', async () => {
  const reviewed = await reviewer.review(
    transcript,
    early.map((_, index) => Number(index === 4)),
    {},
  );
  expect(reviewed.every((chance) => chance >= 0 && chance <= 1)).toBe(true);
  expect(sum(reviewed)).toBeCloseTo(1, 3);
});

test('a cached review is the same, and reads nothing', async () => {
  const cached = new Reviewer(model, { runtime, cache: new ResultCache(scratchFolder()) });
  const first = await cached.review(transcript, early, {}).finally(() => cached.dispose());
  const steps = [];
  expect(await cached.review(transcript, early, { onProgress: (step) => steps.push(step) })).toEqual(first);
  expect(steps).toEqual([]);
});
