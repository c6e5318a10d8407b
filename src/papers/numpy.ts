import { PickleReader, type StandIns } from '../files/pickle.ts';
import { fromFloat16 } from '../nn/safetensors.ts';
import { floats, sizeOf, type Tensor } from '../nn/tensor.ts';

/** Readers of one number, by NumPy's code for its type, which ends with its size in bytes. */
const TYPES: Record<string, (bytes: DataView, offset: number) => number> = {
  f4: (bytes, offset) => bytes.getFloat32(offset, true),
  f8: (bytes, offset) => bytes.getFloat64(offset, true),
  i4: (bytes, offset) => bytes.getInt32(offset, true),
  i8: (bytes, offset) => Number(bytes.getBigInt64(offset, true)),
};

function numbers(type: string, bytes: Uint8Array, count: number): Float32Array {
  const read = TYPES[type];
  if (!read && type !== 'f2') throw new Error(`it holds numbers of type ${type}`);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const size = Number(type.slice(1));
  if (bytes.length < count * size) throw new Error('it is cut short');
  if (!read) return fromFloat16(bytes.subarray(0, count * size));
  return new Float32Array(count).map((_, index) => read(view, index * size));
}

/** A `.npy` file as [rows, width]. Axes after the first are run together. */
export function decodeNpy(bytes: Buffer): Tensor {
  const start = bytes.indexOf('\n', 10) + 1;
  const header = /^\x93NUMPY.*'descr': '<(\w+)', 'fortran_order': False, 'shape': \((.*?)\)/s;
  const [, type, shape] = header.exec(bytes.toString('latin1', 0, start)) ?? [];
  if (!type || !shape) throw new Error('it is not a row-major NumPy array');
  const [rows, ...rest] = shape.match(/\d+/g)!.map(Number);
  const dims = [rows!, sizeOf(rest)];
  return floats(numbers(type, bytes.subarray(start), sizeOf(dims)), dims);
}

const scalar = ({ type }: { type: string }, bytes: Uint8Array): number => numbers(type, bytes, 1)[0]!;

/** Lists that were made with NumPy hold its scalars in place of Python's numbers. */
const STAND_INS: StandIns = {
  'numpy.dtype': (type: string) => ({ type }),
  'numpy.core.multiarray.scalar': scalar,
  'numpy._core.multiarray.scalar': scalar,
};

export function decodePickle(bytes: Buffer): unknown {
  return new PickleReader(bytes, STAND_INS).next();
}
