// Attention over a window's states. In 8 bits it takes half the time in the encoder, and in the
// decoder, which reads all keys and values again for each token, a quarter of the memory traffic.
import { softmax } from '../../nn/activations.ts';
import type { Value } from '../../nn/graph.ts';
import { attend } from '../../nn/layers.ts';
import { BYTE_MIDDLE, peak, roundRows, roundWeights } from '../../nn/quantise.ts';
import type { Precision } from '../../nn/scope.ts';
import type { DataType } from '../../nn/tensor.ts';
import { HEAD_SCALE, HEAD_SIZE } from './config.ts';
import { byBlock } from './layers.ts';

/** Keys and values get 7 bits, so that no sum of products overflows on a processor without VNNI. */
const LEVELS = 63;

/** The tensors that hold a layer's keys and values, in each precision. */
export const MEMORY_PARTS = {
  float32: { keys: 'float32', values: 'float32' },
  int8: {
    keys: 'int8',
    keyScales: 'float32',
    keyOffsets: 'int32',
    values: 'int8',
    valueScales: 'float32',
    valueMeans: 'float32',
  },
} as const satisfies Record<Precision, Record<string, DataType>>;

type RoundedMemory = Record<keyof typeof MEMORY_PARTS.int8, Value>;

/** Keys and values, ready to be attended to. */
export type Memory = Record<keyof typeof MEMORY_PARTS.float32, Value> | RoundedMemory;

/** [size, states] as `means + scales × rounded`, with a mean and a scale [1, size] for each channel. */
function roundChannels(x: Value): { rounded: Value; scales: Value; means: Value } {
  const means = x.op('ReduceMean', [[1]]);
  const centred = x.sub(means);
  const scales = peak(centred).div(LEVELS);
  const zeros = x.graph.constant({ type: 'int8', data: new Int8Array(HEAD_SIZE), dims: [HEAD_SIZE] });
  return {
    rounded: centred.op('QuantizeLinear', [scales.reshape([-1]), zeros], { axis: 0 }),
    scales: scales.reshape([1, -1]),
    means: means.reshape([1, -1]),
  };
}

/** Rounds one head's [size, states]. The keys' means shift all of a query's scores alike, so the softmax needs none. */
function roundHead(keys: Value, values: Value): RoundedMemory {
  const [key, value] = [roundChannels(keys), roundChannels(values)];
  const data = new Uint8Array(HEAD_SIZE).fill(BYTE_MIDDLE);
  const zeroQuery = keys.graph.constant({ type: 'uint8', data, dims: [1, HEAD_SIZE] });
  return {
    keys: key.rounded,
    keyScales: key.scales.mul(HEAD_SCALE),
    keyOffsets: zeroQuery.op('MatMulInteger', [key.rounded]),
    values: value.rounded.transpose(1, 0),
    valueScales: value.scales,
    valueMeans: value.means,
  };
}

/** `weights × V`. Weights that round to nothing fall on the mean value, which keeps their share. */
function blend(weights: Value, { values, valueScales, valueMeans }: RoundedMemory): Value {
  const { rounded, scales } = roundWeights(weights);
  return rounded.op('MatMulInteger', [values]).cast('float32').mul(scales).mul(valueScales).add(valueMeans);
}

/** [1, heads, states, size] → [1, heads, size, states]: ONNX Runtime reduces fastest along the last axis. */
function byChannel(x: Value): Value {
  return x.transpose(0, 1, 3, 2);
}

/** Runs `step` on one head of [1, heads, ...] after another, which keeps its work in the cache. */
function byHead(inputs: Value[], step: (...head: Value[]) => Value[]): Value[] {
  const heads = inputs.map((input) => input.op('Squeeze', [[0]]));
  const results = heads[0]!.graph.scan([], heads, false, (state, head) => ({
    state,
    outputs: step(...head),
  }));
  return results.map((result) => result.op('Unsqueeze', [[0]]));
}

/** `softmax(Q Kᵀ / √size) V` among one window's states, each of them [1, heads, states, size]. */
export function attendWithin(
  queries: Value,
  keys: Value,
  values: Value,
  precision: Precision | undefined,
  inBlocks: boolean,
): Value {
  if (precision !== 'int8') return attend(queries, keys, values, HEAD_SIZE);
  return byHead([queries, byChannel(keys), byChannel(values)], (query, key, value) => {
    const memory = roundHead(key, value);
    return byBlock([query], inBlocks, (block) => {
      const scores = block.mul(memory.keyScales).op('com.microsoft.DynamicQuantizeMatMul', [memory.keys, 1]);
      return [blend(softmax(scores), memory)];
    });
  })[0]!;
}

/** Readies a window's keys and values [1, heads, states, size] for `recall`. */
export function memorise(keys: Value, values: Value, precision?: Precision): Memory {
  if (precision !== 'int8') return { keys, values };
  const names = Object.keys(MEMORY_PARTS.int8) as (keyof RoundedMemory)[];
  const parts = byHead([byChannel(keys), byChannel(values)], (key, value) => {
    const memory = roundHead(key, value);
    return names.map((name) => memory[name]);
  });
  return Object.fromEntries(names.map((name, index) => [name, parts[index]])) as RoundedMemory;
}

/** Attends from each window's newest token [batch, heads, 1, size] to that window's states. */
export function recall(query: Value, memory: Memory): { weights: Value; context: Value } {
  if (!('keyScales' in memory)) {
    const weights = softmax(query.matmul(memory.keys, { flipRight: true, scale: HEAD_SCALE }));
    return { weights, context: weights.matmul(memory.values) };
  }
  const { rounded, scales } = roundRows(query.mul(memory.keyScales));
  // Given a zero point, ONNX Runtime leaves its matrix-vector kernel, and takes three times as long.
  const products = rounded.op('MatMulInteger', [memory.keys]).sub(memory.keyOffsets);
  const weights = softmax(products.cast('float32').mul(scales));
  return { weights, context: blend(weights, memory) };
}
