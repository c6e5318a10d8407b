import { expect, test, vi } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { gelu } from '../../src/nn/activations.ts';
import { Graph } from '../../src/nn/graph.ts';
import { int8Linear, int8LinearAfterGelu, int8LinearByRow } from '../../src/nn/quantise.ts';
import { Session } from '../../src/nn/session.ts';
import { floats } from '../../src/nn/tensor.ts';

test.each([int8Linear, int8LinearAfterGelu, int8LinearByRow])(
  'no two products of %o can overflow 16 bits, as on AVX2',
  (layer) => {
    const random = new Random(1);
    const [outputs, inputs] = [200, 16];
    const weight = floats(
      Float32Array.from({ length: outputs * inputs }, () => 2 * random.uniform() - 1),
      [outputs, inputs],
    );
    const graph = new Graph();
    const constant = vi.spyOn(graph, 'constant');
    layer(graph.input('x', 'float32'), weight);

    const [{ data }] = constant.mock.calls.find(([{ type }]) => type === 'int8')!;
    const sums = [...(data as Int8Array)].flatMap((value, at) =>
      Math.floor(at / outputs) % 2 ? Math.abs(value + Number(data[at - outputs])) : [],
    );
    expect(255 * Math.max(...sums)).toBeLessThan(2 ** 15);
    expect(Math.max(...sums)).toBeGreaterThan(120);
  },
);

test("GELU's results keep their negative values, however small or large their row's peak", async () => {
  const graph = new Graph();
  const exact = gelu(graph.input('x', 'float32'));
  graph.output('exact', exact);
  graph.output('rounded', int8LinearAfterGelu(exact, floats([1, 0, 0, 1], [2, 2])));
  const session = await Session.open(graph.encode(), { threads: 1, device: 'cpu' });
  const outputs = await session.run({ x: floats([-0.75, -3, -0.75, 0.1, -0.75, 2, -0.75, 9], [4, 2]) });
  for (const [at, value] of outputs.exact.data.entries())
    expect(Math.abs(outputs.rounded.data[at] - value)).toBeLessThan(at < 6 ? 0.006 : 0.02);
});
