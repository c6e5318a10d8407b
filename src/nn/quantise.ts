import type { Value } from './graph.ts';
import { floats, type Tensor } from './tensor.ts';

/** A matrix as `values × scales`, with one scale for each of its original rows. */
export interface Quantised {
  values: Tensor<'int8'>;
  scales: Tensor;
}

/** Rounds each row to 8 bits. With `transposed`, the values come out as [columns, rows]. */
export function quantiseRows({ data, dims }: Tensor, transposed = false): Quantised {
  const [rows, columns] = dims as [number, number];
  const [rowStep, columnStep] = transposed ? [1, rows] : [columns, 1];
  const values = new Int8Array(data.length);
  const scales = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    const first = row * columns;
    let peak = 0;
    for (let column = 0; column < columns; column++) peak = Math.max(peak, Math.abs(data[first + column]!));
    const scale = peak / 127 || 1;
    scales[row] = scale;
    for (let column = 0; column < columns; column++) {
      values[row * rowStep + column * columnStep] = Math.round(data[first + column]! / scale);
    }
  }
  return {
    values: { type: 'int8', data: values, dims: transposed ? [columns, rows] : dims },
    scales: floats(scales),
  };
}

/** `x × weightᵀ + bias` in 8-bit arithmetic. `x` is rounded as it arrives. */
export function int8Linear(x: Value, weight: Tensor, bias?: Value): Value {
  const { graph } = x;
  const { values, scales } = quantiseRows(weight, true);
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
  const { values, scales } = quantiseRows(table);
  const rowScales = graph.constant(floats(scales.data, [scales.data.length, 1])).op('Gather', [ids]);
  return graph.constant(values).op('Gather', [ids]).cast('float32').mul(rowScales);
}
