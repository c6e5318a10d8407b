import type { Value } from './graph.ts';
import type { Scope } from './scope.ts';

const SAME_SIZE = { pads: [1, 1, 1, 1] };
const BACKWARDS = [
  [-1, -1],
  [-4, -4],
  [2, 3],
  [-1, -1],
];

/** [batch, channels, height, width] → [batch, 3 × channels, height × width]: a copy for each move along `axis`. */
function moved(images: Value, axis: number, moves: number[]): Value {
  const copies = moves.map((move) => (move ? images.op('Pad', [[move, -move], undefined, [axis]]) : images));
  return images.graph.op('Concat', copies, { axis: 1 }).reshape([0, 0, -1]);
}

/**
 * The gradient of a 3 × 3 kernel. Moving `up` by rows and `x` by columns gives all nine offsets in one
 * product, from six copies in place of nine.
 */
function kernelGradient(x: Value, up: Value, inputs: number, outputs: number): Value {
  return moved(up, 2, [-1, 0, 1])
    .matmul(moved(x, 3, [1, 0, -1]), { flipRight: true })
    .op('ReduceSum', [[0]])
    .reshape([3, outputs, 3, inputs])
    .transpose(1, 3, 0, 2);
}

/** A 3 × 3 convolution that keeps the size: [batch, inputs, height, width] → [batch, outputs, height, width]. */
export function convolve(x: Value, scope: Scope, inputs: number, outputs: number): Value {
  // He's spread, which keeps the variance through a stack of rectified layers.
  const kernel = scope.parameter('weight', {
    dims: [outputs, inputs, 3, 3],
    spread: Math.sqrt(6 / (9 * inputs)),
  });
  const bias = scope.parameter('bias', { dims: [outputs] });
  return x
    .op('Conv', [kernel, bias], SAME_SIZE)
    .withGradient(
      [x, (up) => up.op('Conv', [kernel.op('Slice', BACKWARDS).transpose(1, 0, 2, 3)], SAME_SIZE)],
      [kernel, (up) => kernelGradient(x, up, inputs, outputs)],
      [bias, (up) => up.op('ReduceSum', [[2, 3]], { keepdims: 0 }).op('ReduceSum', [[0]], { keepdims: 0 })],
    );
}

/** The largest value in each tile of [batch, channels, height, width]. Rows and columns left over are dropped. */
export function maxPool(x: Value, tile: [height: number, width: number]): Value {
  const attributes = { kernel_shape: tile, strides: tile };
  const [largest, places] = x.graph.multiOp('MaxPool', [x], x.needsGradient ? 2 : 1, attributes);
  return largest!.withGradient([x, (up) => up.op('MaxUnpool', [places, x.shape()], attributes)]);
}
