import { softmax } from './activations.ts';
import type { Operand, Pullback, Value } from './graph.ts';
import { int8Embedding, int8Linear, int8LinearByRow } from './quantise.ts';
import type { Scope } from './scope.ts';

/** [..., width] → [rows, width] */
export function flattenRows(x: Value): Value {
  return x.op('Flatten', [], { axis: -1 });
}

/** Sums [..., width] to [width]: the gradient of anything that was broadcast over the rows. */
function sumRows(x: Value): Value {
  return flattenRows(x).op('ReduceSum', [[0]], { keepdims: 0 });
}

/** `x × weightᵀ`, for `x` [..., inputs] and `weight` [outputs, inputs]. */
function project(x: Value, weight: Value): Value {
  // Given its axes, ONNX Runtime folds the transposition into the product.
  return x
    .op('MatMul', [weight.op('Transpose', [], { perm: [1, 0] })])
    .withGradient(
      [x, (up) => up.matmul(weight)],
      [weight, (up) => flattenRows(up).matmul(flattenRows(x), { flipLeft: true })],
    );
}

/** Adds what a layer's low-rank adapter makes of `x`, if it has one. */
function adapt(product: Value, x: Value, scope: Scope): Value {
  if (!scope.has('up')) return product;
  return product.add(project(project(x, scope.parameter('down')), scope.parameter('up')));
}

function addBias(x: Value, bias: Value): Value {
  return x.op('Add', [bias]).withGradient([x, (up) => up], [bias, sumRows]);
}

/** [..., inputs] → [..., outputs]. The sizes are needed only for a layer that is trained from nothing. */
export function linear(x: Value, scope: Scope, sizes?: [inputs: number, outputs: number]): Value {
  const initial = sizes && { dims: [sizes[1], sizes[0]], spread: 1 / Math.sqrt(sizes[0]) };
  const bias =
    sizes || scope.has('bias') ? scope.parameter('bias', sizes && { dims: [sizes[1]] }) : undefined;
  if (scope.network.precision === 'int8') return int8Linear(x, scope.tensor('weight'), bias);
  const product = adapt(project(x, scope.parameter('weight', initial)), x, scope);
  return bias ? addBias(product, bias) : product;
}

/** A linear layer whose result for one row never depends on the other rows, even in 8 bits. */
export function dense(x: Value, scope: Scope): Value {
  if (scope.network.precision !== 'int8') return linear(x, scope);
  const product = adapt(int8LinearByRow(x, scope.tensor('weight')), x, scope);
  return scope.has('bias') ? addBias(product, scope.parameter('bias')) : product;
}

/** int32 ids [...] → [..., width]. The sizes are needed only for a table that is trained from nothing. */
export function embedding(ids: Value, scope: Scope, sizes?: [rows: number, width: number]): Value {
  if (scope.network.precision === 'int8') return int8Embedding(ids, scope.tensor('weight'));
  const table = scope.parameter('weight', sizes && { dims: sizes, spread: 0.05 });
  return gatherRows(table, ids);
}

/** Picks rows of [rows, width] by int32 indices [...], giving [..., width]. */
export function gatherRows(table: Value, indices: Value): Value {
  const scatter = (up: Value): Value => {
    const rows = flattenRows(up);
    const targets = indices.reshape([-1, 1]).op('Expand', [rows.shape()]);
    return table.shape().op('ConstantOfShape').op('ScatterElements', [targets, rows], { reduction: 'add' });
  };
  return table.op('Gather', [indices]).withGradient([table, scatter]);
}

/** Over the last axis. */
export function layerNorm(x: Value, scope: Scope, epsilon = 1e-5): Value {
  const gain = scope.parameter('weight');
  const bias = scope.parameter('bias');
  const learning = x.needsGradient || gain.needsGradient;
  const [y, mean, inverseDeviation] = x.graph.multiOp(
    'LayerNormalization',
    [x, gain, bias],
    learning ? 3 : 1,
    {
      epsilon: { float: epsilon },
    },
  ) as [Value, Value, Value];

  const standardised = (): Value => x.sub(mean).mul(inverseDeviation);
  const rowMean = (value: Value): Value => value.op('ReduceMean', [[-1]]);
  const inputGradient = (up: Value): Value => {
    const scaled = up.mul(gain);
    const z = standardised();
    const alongZ = z.mul(rowMean(scaled.mul(z)));
    return scaled.sub(rowMean(scaled)).sub(alongZ).mul(inverseDeviation);
  };
  return y.withGradient([x, inputGradient], [gain, (up) => sumRows(up.mul(standardised()))], [bias, sumRows]);
}

/** Scales each row to a root mean square of 1, and then by a gain. */
export function rmsNorm(x: Value, scope: Scope, epsilon: number): Value {
  const gain = scope.parameter('weight');
  const learning = x.needsGradient || gain.needsGradient;
  const [y, inverseRoot] = x.graph.multiOp('SimplifiedLayerNormalization', [x, gain], learning ? 2 : 1, {
    epsilon: { float: epsilon },
  }) as [Value, Value];

  const inputGradient = (up: Value): Value => {
    const scaled = up.mul(gain);
    const z = x.mul(inverseRoot);
    return scaled.sub(z.mul(scaled.mul(z).op('ReduceMean', [[-1]]))).mul(inverseRoot);
  };
  return y.withGradient([x, inputGradient], [gain, (up) => sumRows(up.mul(x).mul(inverseRoot))]);
}

/** Joins values along their last axis. */
export function concat(parts: Value[]): Value {
  const { graph } = parts[0]!;
  let pieces: Value[] | undefined;
  const split = (up: Value): Value[] => {
    const widths = parts.map((part) => part.shape(-1));
    return graph.multiOp('Split', [up, graph.op('Concat', widths, { axis: 0 })], parts.length, { axis: -1 });
  };
  const pullbacks = parts.map((part, index): Pullback => {
    const piece = (up: Value): Value => {
      pieces ??= split(up);
      return pieces[index]!;
    };
    return [part, piece];
  });
  return graph.op('Concat', parts, { axis: -1 }).withGradient(...pullbacks);
}

/** Cuts the last axis in two, after `width` [1] places. */
export function splitAt(x: Value, width: Value): [Value, Value] {
  const { graph } = x;
  const rest = x.shape(-1).op('Sub', [width]);
  const pair = (first: Operand, second: Operand): Value => graph.op('Concat', [first, second], { axis: 0 });
  const [left, right] = graph.multiOp('Split', [x, pair(width, rest)], 2, { axis: -1 }) as [Value, Value];
  return [
    left.withGradient([x, (up) => up.op('Pad', [pair([0], rest), undefined, [-1]])]),
    right.withGradient([x, (up) => up.op('Pad', [pair(width, [0]), undefined, [-1]])]),
  ];
}

/** The sum of all elements, as a scalar. */
export function total(x: Value): Value {
  return x.op('ReduceSum', [], { keepdims: 0 }).withGradient([x, (up) => up.op('Expand', [x.shape()])]);
}

/**
 * Zeroes a share of `x` in training. Its mask repeats the step's noise, where ONNX's own Dropout would
 * keep a state that no checkpoint can restore.
 */
export function dropout(x: Value, scope: Scope, rate: number): Value {
  const { training } = scope.network;
  if (!training || rate === 0) return x;
  const { noise } = training;
  const size = x.op('Size').reshape([1]);
  const repeats = size.op('Div', [noise.shape()]).op('Add', [[2]]);
  const offset = [training.random.below(1000)];
  const kept = noise.op('Greater', [rate]).cast('float32');
  const mask = kept
    .div(1 - rate)
    .op('Tile', [repeats])
    .op('Slice', [offset, size.op('Add', [offset])]);
  return x.mul(mask.reshape(x.shape()));
}

/** [batch, length, heads × size] → [batch, heads, length, size] */
export function splitHeads(x: Value, heads: number): Value {
  return x.reshape([0, 0, heads, -1]).transpose(0, 2, 1, 3);
}

/** [batch, heads, length, size] → [batch, length, heads × size] */
export function joinHeads(x: Value): Value {
  return x.transpose(0, 2, 1, 3).reshape([0, 0, -1]);
}

/** `softmax(Q Kᵀ / √size + mask) V`, each of them [batch, heads, length, size]. */
export function attend(query: Value, key: Value, value: Value, size: number, mask?: Value): Value {
  const scores = query.matmul(key, { flipRight: true, scale: 1 / Math.sqrt(size) });
  return softmax(mask ? scores.add(mask) : scores).matmul(value);
}
