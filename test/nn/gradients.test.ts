import { describe, expect, test } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { gelu, relu, sigmoid, silu, softmax, tanh } from '../../src/nn/activations.ts';
import { convolve, maxPool } from '../../src/nn/convolution.ts';
import {
  attend,
  concat,
  dense,
  dropout,
  embedding,
  joinHeads,
  layerNorm,
  linear,
  rmsNorm,
  splitAt,
  splitHeads,
  total,
} from '../../src/nn/layers.ts';
import { binaryCrossEntropy, crossEntropy, oneHot } from '../../src/nn/losses.ts';
import { biLstm } from '../../src/nn/lstm.ts';
import { differentiate, dropoutNoise } from '../../src/nn/optimiser.ts';
import type { Scope } from '../../src/nn/scope.ts';
import { Session } from '../../src/nn/session.ts';
import { floats, int32s } from '../../src/nn/tensor.ts';
import { gradientErrors } from '../support/gradients.ts';

const free = (scope: Scope, name: string, ...dims: number[]) => scope.parameter(name, { dims, spread: 1 });
const fixed = (scope: Scope, values: number[], ...dims: number[]) =>
  scope.network.graph.constant(floats(values, dims));

const flips = [false, true].flatMap((flipLeft) =>
  [false, true].map((flipRight) => ({ flipLeft, flipRight })),
);

const NETWORKS = {
  arithmetic: (s: Scope) => {
    const [a, b] = [free(s, 'a', 2, 3), free(s, 'b', 2, 3)];
    return a.mul(b).sub(a.complement()).div(b.add(3));
  },
  ...Object.fromEntries(
    flips.map((flip) => [
      `matmul ${JSON.stringify(flip)}`,
      (s: Scope) => free(s, 'a', 2, 3, 3).matmul(free(s, 'b', 2, 3, 3), { ...flip, scale: 0.7 }),
    ]),
  ),
  'reshape and transpose': (s: Scope) => free(s, 'x', 2, 3, 4).transpose(1, 2, 0).reshape([0, -1]),
  ...Object.fromEntries(
    [sigmoid, tanh, relu, gelu, silu, softmax].map((f) => [f.name, (s: Scope) => f(free(s, 'x', 3, 4))]),
  ),
  linear: (s: Scope) => linear(free(s, 'x', 2, 3, 4), s.at('layer'), [4, 5]),
  'linear with an adapter': (s: Scope) => {
    free(s, 'layer.down', 2, 4);
    free(s, 'layer.up', 5, 2);
    return linear(free(s, 'x', 3, 4), s.at('layer'), [4, 5]);
  },
  'embedding with a repeated id': (s: Scope) =>
    embedding(s.network.graph.constant(int32s([2, 0, 2, 1], [2, 2])), s.at('table'), [4, 3]),
  layerNorm: (s: Scope) => {
    free(s, 'norm.weight', 5);
    free(s, 'norm.bias', 5);
    return layerNorm(free(s, 'x', 2, 3, 5), s.at('norm'));
  },
  rmsNorm: (s: Scope) => {
    free(s, 'norm.weight', 5);
    return rmsNorm(free(s, 'x', 2, 3, 5), s.at('norm'), 1e-6);
  },
  concat: (s: Scope) => concat([free(s, 'a', 2, 3), fixed(s, [1, 2], 2, 1), free(s, 'b', 2, 2)]),
  splitAt: (s: Scope) => concat(splitAt(free(s, 'x', 2, 5), fixed(s, [0, 0], 2).shape()).reverse()),
  dropout: (s: Scope) => dropout(free(s, 'x', 4, 5), s, 0.4),
  'masked attention': (s: Scope) => {
    const [query, key, value] = ['q', 'k', 'v'].map((name) => splitHeads(free(s, name, 2, 3, 4), 2));
    return joinHeads(attend(query, key, value, 2, fixed(s, [0, 0, -1e4, 0, 0, 0], 2, 1, 1, 3)));
  },
  'masked BiLSTM': (s: Scope) =>
    biLstm(free(s, 'x', 4, 2, 3), fixed(s, [1, 1, 1, 1, 1, 0, 1, 0], 4, 2, 1), s, 3, 2),
  convolve: (s: Scope) => convolve(free(s, 'x', 2, 2, 2, 5), s.at('layer'), 2, 3),
  'maxPool with a row and a column left over': (s: Scope) => maxPool(free(s, 'x', 2, 2, 5, 4), [2, 3]),
  crossEntropy: (s: Scope) => crossEntropy(free(s, 'x', 2, 3), fixed(s, [0, 1, 0, 1, 0, 0], 2, 3)),
  'crossEntropy with weighted rows': (s: Scope) =>
    crossEntropy(free(s, 'x', 3, 4), oneHot(fixed(s, [2, 0, 3], 3, 1), 4).mul(fixed(s, [1, 0, 2], 3, 1))),
  binaryCrossEntropy: (s: Scope) =>
    binaryCrossEntropy(free(s, 'x', 4), fixed(s, [0, 1, 0.3, 1], 4), fixed(s, [1, 2, 1, 0], 4)),
};

describe('gradients equal finite differences', () => {
  test.each(Object.entries(NETWORKS))('%s', async (_, network) => {
    const random = new Random(7);
    const errors = await gradientErrors((scope) => {
      // Uneven weights, so that no output's share of the gradient can hide behind another's.
      const output = network(scope).reshape([-1]);
      const weights = fixed(
        scope,
        Array.from({ length: 64 }, () => random.uniform() - 0.3),
        64,
      );
      return total(output.mul(weights.op('Slice', [[0], output.shape()])));
    });
    expect(errors.size).toBeGreaterThan(0);
    for (const [name, error] of errors) expect(error, name).toBeLessThan(2e-3);
  });
});

test('gradients through a frozen 8-bit layer are close to the exact ones', async () => {
  const random = new Random(3);
  const draw = (...dims: number[]) =>
    floats(
      Array.from({ length: dims[0] * dims[1] }, () => random.uniform() - 0.5),
      dims,
    );
  const weights = new Map(
    Object.entries({ x: draw(3, 8), weight: draw(6, 8), down: draw(2, 8), up: draw(6, 2) }),
  );
  const gradientsIn = async (precision) => {
    const objective = (scope: Scope) => total(tanh(dense(scope.parameter('x'), scope)));
    const { graph, learners } = differentiate({
      objective,
      weights,
      precision,
      learns: (name) => name !== 'weight',
      seed: 1,
    });
    for (const { name, gradient } of learners) graph.output(name, gradient);
    const session = await Session.open(graph.encode(), { threads: 1, device: 'cpu' });
    const inputs = Object.fromEntries(learners.map(({ name, initial }) => [`weight/${name}`, initial]));
    const { x, down, up } = await session.run({ ...inputs, noise: dropoutNoise(random) });
    return [x, down, up].flatMap(({ data }) => [...data]);
  };
  expect(await gradientsIn('int8')).toEqual(
    (await gradientsIn('float32')).map((value) => expect.closeTo(value, 1.5)),
  );
});
