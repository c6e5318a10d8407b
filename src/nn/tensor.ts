interface ArrayOf {
  float32: Float32Array;
  /** Its bits, since Node 20 has no `Float16Array`. */
  float16: Uint16Array;
  int64: BigInt64Array;
  int32: Int32Array;
  int8: Int8Array;
  uint8: Uint8Array;
}

export type DataType = keyof ArrayOf;

/** Numbers in row-major order. */
export interface Tensor<Type extends DataType = 'float32'> {
  readonly type: Type;
  readonly data: ArrayOf[Type];
  readonly dims: readonly number[];
}

export type AnyTensor = Tensor<DataType>;

/** Named float tensors, as a safetensors file holds them. */
export type Weights = Map<string, Tensor>;

export function sizeOf(dims: readonly number[]): number {
  return dims.reduce((size, length) => size * length, 1);
}

export function floats(
  data: Float32Array | readonly number[],
  dims: readonly number[] = [data.length],
): Tensor {
  return { type: 'float32', data: data instanceof Float32Array ? data : Float32Array.from(data), dims };
}

export function zeros(dims: readonly number[]): Tensor {
  return floats(new Float32Array(sizeOf(dims)), dims);
}

export function int32s(
  data: Int32Array | readonly number[],
  dims: readonly number[] = [data.length],
): Tensor<'int32'> {
  return { type: 'int32', data: data instanceof Int32Array ? data : Int32Array.from(data), dims };
}

export function int64s(data: readonly number[], dims: readonly number[] = [data.length]): Tensor<'int64'> {
  return { type: 'int64', data: BigInt64Array.from(data, BigInt), dims };
}

/** A view of one row of a matrix. */
export function row(matrix: Tensor, index: number): Float32Array {
  const width = matrix.dims[1]!;
  return matrix.data.subarray(index * width, (index + 1) * width);
}

/** A copy of one column of a matrix. */
export function column({ data, dims }: Tensor, index: number): Float32Array {
  return Float32Array.from({ length: dims[0]! }, (_, at) => data[at * dims[1]! + index]!);
}

export function bytesOf({ data }: AnyTensor): Uint8Array {
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}

export function dot(left: Float32Array, right: Float32Array): number {
  let total = 0;
  for (let index = 0; index < left.length; index++) total += left[index]! * right[index]!;
  return total;
}

export function withPrefix(weights: Weights, prefix: string): Weights {
  return new Map([...weights].map(([name, tensor]) => [prefix + name, tensor]));
}

/** The tensors whose names start with `prefix`, under the rest of their names. */
export function withoutPrefix(weights: Weights, prefix: string): Weights {
  const found = [...weights].filter(([name]) => name.startsWith(prefix));
  return new Map(found.map(([name, tensor]) => [name.slice(prefix.length), tensor]));
}

/** A matrix [length, columns] from its columns. */
export function fromColumns(columns: readonly ArrayLike<number>[], length: number): Tensor {
  const matrix = zeros([length, columns.length]);
  columns.forEach((column, place) => {
    for (let index = 0; index < length; index++) matrix.data[index * columns.length + place] = column[index]!;
  });
  return matrix;
}

/** `target += scale × source` */
export function addScaled(target: Float32Array, source: Float32Array, scale: number): void {
  for (let index = 0; index < target.length; index++) target[index]! += scale * source[index]!;
}
