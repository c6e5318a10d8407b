import type { Value } from './graph.ts';
import { floats, type Tensor } from './tensor.ts';

/** A matrix as `values × scales`, with one scale for each of its original rows. */
interface Quantised {
  values: Tensor<'int8'>;
  scales: Tensor;
}

/** Graphs are kept on disk. Raise this with any change to how they round. */
export const ROUNDING_VERSION = 3;

/** Rows that are transposed together: the bytes that they give one column fill a line of the processor's cache. */
const BAND = 64;

/** The magnitude in a row that is rounded to 127. */
type Reach = (row: Float32Array) => number;

function greatest(row: Float32Array): number {
  let peak = 0;
  for (let at = 0; at < row.length; at++) if (Math.abs(row[at]!) > peak) peak = Math.abs(row[at]!);
  return peak;
}

/**
 * Without VNNI, x64 adds each pair of neighbouring products in 16 bits, which overflow if the two weights add up
 * to more than 128. Bounding the pairs' sums costs under half a bit, and one kernel is then fast and exact everywhere.
 */
function greatestPair(row: Float32Array): number {
  let peak = greatest(row);
  for (let at = 1; at < row.length; at += 2) {
    const size = Math.abs(row[at - 1]! + row[at]!);
    if (size > peak) peak = size;
  }
  return peak;
}

/** Rounds each row to 8 bits. */
function quantiseRows({ data, dims }: Tensor, reach: Reach): Quantised {
  const [rows, columns] = dims as [number, number];
  const values = new Int8Array(data.length);
  const scales = new Float32Array(rows);
  for (let row = 0, first = 0; row < rows; row++, first += columns) {
    const scale = reach(data.subarray(first, first + columns)) / 127 || 1;
    scales[row] = scale;
    // Math.round branches on each number, and takes several times as long.
    for (let at = first; at < first + columns; at++) values[at] = Math.floor(data[at]! / scale + 0.5);
  }
  return { values: { type: 'int8', data: values, dims }, scales: floats(scales) };
}

/** A layer's weight [outputs, inputs], with the values as [inputs, outputs]. */
function quantiseTransposed(weight: Tensor): Quantised {
  const [rows, columns] = weight.dims as [number, number];
  const { values, scales } = quantiseRows(weight, greatestPair);
  const [source, data] = [values.data, new Int8Array(rows * columns)];
  for (let band = 0; band < rows; band += BAND) {
    const end = Math.min(rows, band + BAND);
    for (let column = 0; column < columns; column++)
      for (let row = band; row < end; row++) data[column * rows + row] = source[row * columns + column]!;
  }
  return { values: { type: 'int8', data, dims: [columns, rows] }, scales };
}

/** `x × weightᵀ + bias` in 8-bit arithmetic. `x` is rounded as it arrives. */
export function int8Linear(x: Value, weight: Tensor, bias?: Value): Value {
  const { graph } = x;
  const { values, scales } = quantiseTransposed(weight);
  return x.op('com.microsoft.DynamicQuantizeMatMul', [
    graph.constant(values),
    graph.constant(scales),
    undefined,
    bias,
  ]);
}

/** Looks up rows of a table that is stored in 8 bits. */
export function int8Embedding(ids: Value, table: Tensor): Value {
  const { graph } = ids;
  const { values, scales } = quantiseRows(table, greatest);
  const rowScales = graph.constant(floats(scales.data, [scales.data.length, 1])).op('Gather', [ids]);
  return graph.constant(values).op('Gather', [ids]).cast('float32').mul(rowScales);
}

/** The unsigned byte that stands for zero in `roundRows`. */
export const BYTE_MIDDLE = 128;

/** How far GELU goes below zero, and the byte that stands for zero in its results. */
const GELU = { depth: 0.17, zero: 16 };

/** A value in a graph as `rounded × scales`, with one scale [..., 1] for each row. */
export interface RoundedRows {
  rounded: Value;
  scales: Value;
}

/** The greatest magnitude along an axis. It is never zero, so that it can divide. */
export function peak(x: Value, axis = -1): Value {
  return x
    .op('Abs')
    .op('ReduceMax', [[axis]])
    .add(1e-12);
}

function byte(x: Value, value: number): Value {
  return x.graph.constant({ type: 'uint8', data: Uint8Array.of(value), dims: [] });
}

/** Rounds each row to unsigned bytes around `BYTE_MIDDLE`. It takes few operators, as a decoder runs hundreds of these a step. */
export function roundRows(x: Value): RoundedRows {
  const scales = peak(x).div(127);
  return { rounded: x.op('Div', [scales]).op('QuantizeLinear', [1, byte(x, BYTE_MIDDLE)]), scales };
}

/** Rounds long rows to unsigned bytes around `zero`, and writes no other copy of them. */
function roundBy(x: Value, scales: Value, zero: number): RoundedRows {
  const flat = scales.reshape([-1]);
  const zeros = byte(x, zero).op('Expand', [flat.shape()]);
  const rows = x.op('Flatten', [], { axis: -1 }).op('QuantizeLinear', [flat, zeros], { axis: 0 });
  return { rounded: rows.reshape(x.shape()), scales };
}

/** Rounds each row of a softmax's results to unsigned bytes. */
export function roundWeights(weights: Value): RoundedRows {
  return roundBy(weights, weights.op('ReduceMax', [[-1]]).div(255), 0);
}

/** `rows × values × scales`, for `values` [inputs, outputs]. */
function multiplyRows(rows: RoundedRows, { values, scales }: Quantised, zero = BYTE_MIDDLE): Value {
  const { graph } = rows.rounded;
  const operands = [graph.constant(values), 1, graph.constant(scales), byte(rows.rounded, zero)];
  return rows.rounded.op('com.microsoft.MatMulIntegerToFloat', operands).mul(rows.scales);
}

/** As `int8LinearByRow`, for GELU's results. They are never far below zero, so the others get twice the steps. */
export function int8LinearAfterGelu(x: Value, weight: Tensor): Value {
  const scales = x
    .op('ReduceMax', [[-1]])
    .div(255 - GELU.zero)
    .op('Max', [GELU.depth / GELU.zero]);
  return multiplyRows(roundBy(x, scales, GELU.zero), quantiseTransposed(weight), GELU.zero);
}

/**
 * `x × weightᵀ` in 8-bit arithmetic. Each row of `x` has its own scale, so an outlier costs only that row.
 * Gradients pass back to `x` in 8 bits too, as if nothing were rounded; the weight can't learn.
 */
export function int8LinearByRow(x: Value, weight: Tensor): Value {
  const back = (up: Value): Value => {
    // Here the pairs lie in different rows, so each weight gets half of the range.
    const { values, scales } = quantiseRows(weight, (row) => 2 * greatest(row));
    return multiplyRows(roundRows(up.mul(up.graph.constant(scales))), { values, scales: floats([1]) });
  };
  return multiplyRows(roundRows(x), quantiseTransposed(weight)).withGradient([x, back]);
}
