import { expect, test } from 'vitest';
import { delayed } from '../../src/boundaries/network.ts';
import { meanLoss } from '../../src/nn/fit.ts';
import { total } from '../../src/nn/layers.ts';
import { cosineLoss, focalLoss } from '../../src/nn/losses.ts';
import type { Objective } from '../../src/nn/optimiser.ts';
import type { Scope } from '../../src/nn/scope.ts';
import { floats } from '../../src/nn/tensor.ts';
import { gradientErrors } from '../support/gradients.ts';

const FOCUS = { alpha: 0.9, gamma: 2 };

const fixed = (scope: Scope, values: number[], dims?: number[]) =>
  scope.network.graph.constant(floats(values, dims));
const free = (scope: Scope, name: string, ...dims: number[]) => scope.parameter(name, { dims, spread: 2 });
const lossOf = (objective: Objective) => meanLoss(objective, new Map(), [{}], { threads: 1, device: 'cpu' });

test.each<[string, Objective]>([
  [
    'the focal loss',
    (scope) =>
      focalLoss(free(scope, 'x', 5), fixed(scope, [1, 0, 1, 0, 1]), fixed(scope, [1, 1, 1, 2, 0]), FOCUS),
  ],
  [
    'the cosine loss',
    (scope) =>
      cosineLoss(free(scope, 'x', 3, 4), free(scope, 'y', 3, 4), fixed(scope, [0.5, -1, 0.5], [3, 1])),
  ],
  [
    'a delay',
    (scope) => total(delayed(free(scope, 'x', 3, 2, 1)).mul(fixed(scope, [1, 2, 3, 4, 5, 6], [3, 2, 1]))),
  ],
])('the gradient of %s matches a central difference', async (_, objective) => {
  expect(Math.max(...(await gradientErrors(objective)).values())).toBeLessThan(1e-3);
});

test('the focal loss is −α (1 − p)^γ log p, and stays finite on sure logits', async () => {
  const logits = [Math.log(3), Math.log(3), 200, -200];
  const loss = await lossOf((scope) =>
    focalLoss(fixed(scope, logits), fixed(scope, [1, 0, 1, 1]), fixed(scope, [1, 1, 1, 1]), FOCUS),
  );
  expect(loss).toBeCloseTo(
    (-0.9 * 0.25 ** 2 * Math.log(0.75) - 0.1 * 0.75 ** 2 * Math.log(0.25) + 0.9 * 200) / 4,
    4,
  );
});

test('the cosine loss is the mean squared gap', async () => {
  const loss = await lossOf((scope) =>
    cosineLoss(
      fixed(scope, [2, 0, 3, 4], [2, 2]),
      fixed(scope, [0, 5, 1, 0], [2, 2]),
      fixed(scope, [0.5, -1], [2, 1]),
    ),
  );
  expect(loss).toBeCloseTo((0.5 ** 2 + 1.6 ** 2) / 2, 5);
});

test('a delay moves each step to the next', async () => {
  const moved = await lossOf((scope) =>
    total(delayed(fixed(scope, [1, 2, 3], [3, 1, 1])).mul(fixed(scope, [100, 10, 1], [3, 1, 1]))),
  );
  expect(moved).toBe(12);
});
