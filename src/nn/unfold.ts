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
 * A convolution of three taps along the steps, padded with zeros: [batch, length, channels] →
 * [batch, length / stride, outputs]. As a linear layer it can run in 8 bits, and over a whole batch at once.
 */
export function convolveSteps(x: Value, scope: Scope, stride = 1): Value {
  const padded = x.op('Pad', [[1, 1], undefined, [1]]);
  const ends = [-2, -1, Number.MAX_SAFE_INTEGER];
  const taps = ends.map((end, tap) => padded.op('Slice', [[tap], [end], [1], [stride]]));
  const unfolded = x.graph.op('Concat', taps, { axis: -1 });
  const weights = new Map([
    ['weight', byTap(scope.tensor('weight'))],
    ['bias', scope.tensor('bias')],
  ]);
  return dense(unfolded, new Scope({ ...scope.network, weights }));
}
