import { expect, test, vi } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { Graph } from '../../src/nn/graph.ts';
import { int8Linear, int8LinearByRow } from '../../src/nn/quantise.ts';
import { floats } from '../../src/nn/tensor.ts';

test.each([int8Linear, int8LinearByRow])(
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
