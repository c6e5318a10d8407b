import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bert, meanOfTokens } from '../../../src/features/bert.ts';
import { Graph } from '../../../src/nn/graph.ts';
import { readSafetensors } from '../../../src/nn/safetensors.ts';
import { Scope } from '../../../src/nn/scope.ts';
import { Session } from '../../../src/nn/session.ts';
import { floats, int32s } from '../../../src/nn/tensor.ts';
import { root } from '../../support/cli.ts';

test.each([
  ['float32', 1e-4],
  ['int8', 0.1],
] as const)("RoBERTa in %s pools a padded batch as Transformers' does", async (precision, tolerance) => {
  const { weights, metadata } = await readSafetensors(
    join(root, 'test/papers/encoders/fixtures/roberta.safetensors'),
  );
  const [ids, config] = [JSON.parse(metadata.ids) as number[], JSON.parse(metadata.config)];
  const graph = new Graph();
  const present = graph.constant(
    floats(
      ids.map((id) => Number(id !== config.pad_token_id)),
      [2, 6],
    ),
  );
  const states = bert(graph.input('ids', 'int32'), present, new Scope({ graph, weights, precision }), config);
  graph.output('means', meanOfTokens(states, present));

  const session = await Session.open(graph.encode(), { threads: 1, device: 'cpu' });
  const { means } = await session.run({ ids: int32s(ids, [2, 6]) }).finally(() => session.dispose());
  const gaps = weights.get('means')!.data.map((expected, index) => Math.abs(expected - means.data[index]));
  expect(Math.max(...gaps)).toBeLessThan(tolerance);
});
