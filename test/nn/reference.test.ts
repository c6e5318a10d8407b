import { describe, expect, test } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { MINILM, SentenceEncoder, sentenceTokens } from '../../src/features/sentence-encoder.ts';
import { TextModel } from '../../src/features/text-model.ts';
import { mergeAdapters } from '../../src/nn/adapters.ts';
import { Graph } from '../../src/nn/graph.ts';
import { linear, total } from '../../src/nn/layers.ts';
import { biLstm } from '../../src/nn/lstm.ts';
import { Optimiser } from '../../src/nn/optimiser.ts';
import { Runtime } from '../../src/nn/runtime.ts';
import { Scope } from '../../src/nn/scope.ts';
import { Session } from '../../src/nn/session.ts';
import { dot, floats, row } from '../../src/nn/tensor.ts';
import pytorch from './fixtures/pytorch.json' with { type: 'json' };

const runtime = new Runtime({ threads: 1 });

function largestGap(actual, expected) {
  expect(actual).toHaveLength(expected.length);
  return Math.max(...expected.map((value, index) => Math.abs(value - actual[index])));
}

async function compute(weights, network) {
  const graph = new Graph();
  graph.output('y', network(new Scope({ graph, weights }), graph));
  const session = await Session.open(graph.encode(), runtime);
  return (await session.run({}).finally(() => session.dispose())).y.data;
}

describe('MiniLM', async () => {
  const { texts, ids, vectors } = pytorch.minilm;
  const embed = async (precision) => {
    const encoder = await SentenceEncoder.load(
      runtime,
      await TextModel.load(runtime, MINILM, {}),
      {},
      precision,
    );
    return encoder.embed(texts).finally(() => encoder.dispose());
  };

  test('reads the same tokens as the original', async () => {
    const model = await TextModel.load(runtime, MINILM, {});
    expect(texts.map((text) => sentenceTokens(model, text))).toEqual(ids);
  });

  test('equals PyTorch in float32', async () => {
    expect(largestGap((await embed('float32')).data, vectors)).toBeLessThan(1e-5);
  });

  test('points the same way in int8', async () => {
    const [actual, expected] = [await embed('int8'), floats(vectors, [3, 384])];
    for (const index of texts.keys())
      expect(dot(row(actual, index), row(expected, index))).toBeGreaterThan(0.97);
  });
});

test('a padded BiLSTM equals PyTorch on packed sequences', async () => {
  const { weights, x, output } = pytorch.bilstm;
  const named = new Map(Object.entries(weights).map(([name, { data, dims }]) => [name, floats(data, dims)]));
  const mask = floats([1, 1, 1, 1, 1, 0, 1, 0], [4, 2, 1]);
  const actual = await compute(named, (scope, graph) =>
    biLstm(graph.constant(floats(x, [4, 2, 3])), graph.constant(mask), scope, 3, 2),
  );
  expect(largestGap(actual, output)).toBeLessThan(1e-5);
});

test('the optimiser takes the steps of PyTorch’s clipped AdamW', async () => {
  const objective = (scope) => total(scope.parameter('w').mul(scope.parameter('w')));
  const weights = new Map([['w', floats([3, -0.2, 0.05])]]);
  const optimiser = await Optimiser.create({ objective, weights, seed: 1 }, runtime);
  for (let step = 1; step <= 5; step++) await optimiser.step({}, step, 0.1, new Random(step));
  expect(largestGap(optimiser.weights.get('w').data, pytorch.adamw)).toBeLessThan(1e-4);
  await optimiser.dispose();
});

test('a merged adapter computes what the separate one does', async () => {
  const weights = new Map([
    ['layer.weight', floats([1, 2, 3, 4, 5, 6], [2, 3])],
    ['layer.down', floats([1, 0, -1], [1, 3])],
    ['layer.up', floats([2, 3], [2, 1])],
  ]);
  const network = (scope, graph) => linear(graph.constant(floats([1, 1, 2], [1, 3])), scope.at('layer'));
  expect([...(await compute(weights, network))]).toEqual([7, 18]);
  expect([...(await compute(mergeAdapters(weights), network))]).toEqual([7, 18]);
  expect([...mergeAdapters(weights).keys()]).toEqual(['layer.weight']);
});
