import type { Value } from './graph.ts';
import { dense } from './layers.ts';
import { Scope } from './scope.ts';
import { floats, type Tensor } from './tensor.ts';

/** [outputs, channels, taps] → [outputs, taps × channels] */
function byTap({ data, dims }: Tensor): Tensor {
  const [outputs, channels, taps] = dims as [number, number, number];
  const width = taps * channels;
  const moved = data.map((_, at) => {
    const column = at % width;
    return data[at - column + (column % channels) * taps + Math.floor(column / channels)]!;
  });
  return floats(moved, [outputs, width]);
}

/**
 * A convolution of three taps along `length` steps, padded with zeros: [batch, length, channels] →
 * [batch, length / stride, outputs]. As a linear layer it can run in 8 bits, and over a whole batch at once.
 */
export function convolveSteps(x: Value, scope: Scope, length: number, stride = 1): Value {
  const steps = Math.ceil(length / stride);
  const taps = Array.from({ length: 3 * steps }, (_, at) => Math.floor(at / 3) * stride + (at % 3));
  const unfolded = x
    .op('Pad', [[1, 1], undefined, [1]])
    .op('Gather', [taps], { axis: 1 })
    .reshape([0, steps, -1]);
  const weights = new Map([
    ['weight', byTap(scope.tensor('weight'))],
    ['bias', scope.tensor('bias')],
  ]);
  return dense(unfolded, new Scope({ ...scope.network, weights }));
}
