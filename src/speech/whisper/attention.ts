// Attention over a window's states. In 8 bits it takes half the time in the encoder, and in the
// decoder, which reads all keys and values again for each token, a quarter of the memory traffic.
import { softmax } from '../../nn/activations.ts';
import type { Value } from '../../nn/graph.ts';
import { attend, flattenRows, joinHeads, splitHeads } from '../../nn/layers.ts';
import { BYTE_MIDDLE, peak, roundRows, roundWeights } from '../../nn/quantise.ts';
import type { Precision } from '../../nn/scope.ts';
import type { DataType } from '../../nn/tensor.ts';
import { HEAD_SCALE, HEAD_SIZE } from './config.ts';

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

function batchOfOne(x: Value): Value {
  return x.op('Unsqueeze', [[0]]);
}

/** States [1, states, width] as `means + scales × rounded`, with a mean and a scale [1, 1, width] for each channel. */
function roundChannels(states: Value): { rounded: Value; scales: Value; means: Value } {
  // Along the middle one of three axes, ONNX Runtime reduces ten times as slowly.
  const x = flattenRows(states);
  const means = x.op('ReduceMean', [[0]]);
  const centred = x.sub(means);
  const scales = peak(centred, 0).div(LEVELS);
  const zero = x.graph.constant({ type: 'int8', data: Int8Array.of(0), dims: [] });
  const rounded = centred.op('Div', [scales]).op('QuantizeLinear', [1, zero]);
  return { rounded: batchOfOne(rounded), scales: batchOfOne(scales), means: batchOfOne(means) };
}

/** Keys [1, states, width] as products take them: [1, heads, size, states]. */
function byChannel(keys: Value, heads: number): Value {
  return keys.transpose(0, 2, 1).reshape([1, heads, HEAD_SIZE, -1]);
}

/** `weights × values`, for rounded values. */
function blend(weights: Value, values: Value): Value {
  const { rounded, scales } = roundWeights(weights);
  return rounded.op('MatMulInteger', [values]).cast('float32').mul(scales);
}

/** Runs `step` on one head of [1, heads, ...] after another, which keeps its work in the cache. */
function byHead(inputs: Value[], step: (...head: Value[]) => Value): Value {
  const heads = inputs.map((input) => input.op('Squeeze', [[0]]));
  const [result] = heads[0]!.graph.scan([], heads, false, (state, head) => ({
    state,
    outputs: [step(...head)],
  }));
  return batchOfOne(result!);
}

/** Some of the states, by their int32 `indices`, and the logarithm of how many each stands for. */
export interface Sample {
  indices: Value;
  logCounts: Value;
}

/** `softmax(Q Kᵀ / √size) V` for queries [1, count, width], over all states or a sample of them. */
export type Attention = (queries: Value, sample?: Sample) => Value;

/** Readies the encoder's keys and values [1, states, width]. Only in 8 bits can they be sampled. */
export function attentionTo(keys: Value, values: Value, heads: number, precision?: Precision): Attention {
  const split = (x: Value): Value => splitHeads(x, heads);
  if (precision !== 'int8')
    return (queries) => joinHeads(attend(split(queries), split(keys), split(values), HEAD_SIZE));
  // The keys' means shift all of a query's scores alike, so the softmax needs none.
  const [key, value] = [roundChannels(keys), roundChannels(values)];
  const [keyScales, valueHeads] = [key.scales.mul(HEAD_SCALE), split(value.rounded)];
  return (queries, sample) => {
    const seen = (x: Value, axis: number): Value => (sample ? x.op('Gather', [sample.indices], { axis }) : x);
    const context = byHead(
      [split(queries.mul(keyScales)), byChannel(seen(key.rounded, 1), heads), seen(valueHeads, 2)],
      (query, ownKeys, ownValues) => {
        const scores = query.op('com.microsoft.DynamicQuantizeMatMul', [
          ownKeys,
          1,
          undefined,
          sample?.logCounts,
        ]);
        return blend(softmax(scores), ownValues);
      },
    );
    // Weights that round to nothing fall on the mean value, which keeps their share.
    return joinHeads(context).mul(value.scales).add(value.means);
  };
}

/** Readies a window's keys and values [1, states, width] for `recall`. */
export function memorise(keys: Value, values: Value, heads: number, precision?: Precision): Memory {
  const split = (x: Value): Value => splitHeads(x, heads);
  if (precision !== 'int8') return { keys: split(keys), values: split(values) };
  const [key, value] = [roundChannels(keys), roundChannels(values)];
  const data = new Uint8Array(HEAD_SIZE).fill(BYTE_MIDDLE);
  const zeroQuery = keys.graph.constant({ type: 'uint8', data, dims: [1, HEAD_SIZE] });
  const keyHeads = byChannel(key.rounded, heads);
  return {
    keys: keyHeads,
    keyScales: split(key.scales.mul(HEAD_SCALE)),
    keyOffsets: zeroQuery.op('MatMulInteger', [keyHeads]),
    values: split(value.rounded),
    valueScales: split(value.scales),
    valueMeans: split(value.means),
  };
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
  return { weights, context: blend(weights, memory.values).mul(memory.valueScales).add(memory.valueMeans) };
}
