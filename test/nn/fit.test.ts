import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fit, triangular } from '../../src/nn/fit.ts';
import { dropout, linear } from '../../src/nn/layers.ts';
import { binaryCrossEntropy } from '../../src/nn/losses.ts';
import { floats } from '../../src/nn/tensor.ts';
import { scratchFolder } from '../support/cli.ts';

const hardware = { threads: 1, device: 'cpu' };

/** Learns whether the first of two numbers is the larger. */
const plan = {
  subject: 'comparison',
  seed: 3,
  steps: 100,
  rate: triangular(0.2),
  objective(scope) {
    const input = (name) => scope.network.graph.input(name, 'float32');
    return binaryCrossEntropy(
      linear(dropout(input('x'), scope, 0.1), scope, [2, 1]),
      input('y'),
      input('weights'),
    );
  },
  batch(random) {
    const pairs = Array.from({ length: 16 }, () => [random.uniform(), random.uniform()]);
    const column = (values) => floats(values, [16, 1]);
    return {
      x: floats(pairs.flat(), [16, 2]),
      y: column(pairs.map(([first, second]) => Number(first > second))),
      weights: column(pairs.map(() => 1)),
    };
  },
};

const weightOf = ({ learned }) => [...learned.get('weight').data];

test('it learns, and the seed decides how', async () => {
  const weight = weightOf(await fit(plan, hardware, {}));
  expect(weight[0]).toBeGreaterThan(1.5);
  expect(weight[1]).toBeLessThan(-1.5);
  expect(weightOf(await fit(plan, hardware, {}))).toEqual(weight);
  expect(weightOf(await fit({ ...plan, seed: 4 }, hardware, {}))).not.toEqual(weight);
});

test('a resumed run ends exactly where an unbroken one does', async () => {
  const saving = { ...plan, checkpoint: join(scratchFolder(), 'checkpoint') };
  const stop = new AbortController();
  const stopping = { signal: stop.signal, onProgress: ({ done }) => done === 45 && stop.abort('stopped') };
  await expect(fit(saving, hardware, stopping)).rejects.toBe('stopped');

  const steps = [];
  const resumed = await fit(saving, hardware, { onProgress: ({ done }) => steps.push(done) });
  expect(steps[0]).toBe(41);
  expect(weightOf(resumed)).toEqual(weightOf(await fit(plan, hardware, {})));
});

test('it stops when validation no longer improves, and keeps the best weights', async () => {
  const seen = [];
  const validate = async (learned) => [5, 2, 3, 4, 1][seen.push(weightOf({ learned })) - 1];
  const fitted = await fit({ ...plan, validate, patience: 2 }, hardware, {});
  expect(fitted.scores).toEqual([5, 2, 3, 4]);
  expect(weightOf(fitted)).toEqual(seen[1]);
});
