import { readFile } from 'node:fs/promises';
import { SegueError } from '../core/errors.ts';
import { digest } from '../files/digest.ts';
import { withFile } from '../files/file-error.ts';
import { dataStart, decodeHeader, encodeHeader, type Header } from '../models/safetensors-header.ts';
import { bytesOf, floats, sizeOf, type Tensor, type Weights } from './tensor.ts';

export interface Safetensors {
  weights: Weights;
  metadata: Record<string, string>;
}

function toFloats(bytes: Uint8Array): Float32Array {
  const aligned = bytes.byteOffset % 4 === 0 ? bytes : Uint8Array.from(bytes);
  return new Float32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
}

function toWords(bytes: Uint8Array): Uint16Array {
  const aligned = bytes.byteOffset % 2 === 0 ? bytes : Uint8Array.from(bytes);
  return new Uint16Array(aligned.buffer, aligned.byteOffset, aligned.length / 2);
}

/** A bfloat16 is the upper half of a float32. */
function fromBfloat16(bytes: Uint8Array): Float32Array {
  const bits = new Uint32Array(toWords(bytes));
  for (let index = 0; index < bits.length; index++) bits[index]! <<= 16;
  return new Float32Array(bits.buffer);
}

let float16Values: Float32Array | undefined;

/** Node 20 has no `Float16Array`. A float16 is a sign, 5 bits of exponent and 10 of fraction. */
export function fromFloat16(bytes: Uint8Array): Float32Array {
  float16Values ??= Float32Array.from({ length: 2 ** 16 }, (_, bits) => {
    const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
    if (exponent === 31) return fraction ? Number.NaN : sign * Infinity;
    return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
  });
  const words = toWords(bytes);
  const values = new Float32Array(words.length);
  for (let index = 0; index < words.length; index++) values[index] = float16Values[words[index]!]!;
  return values;
}

function narrow({ data }: Tensor): Uint8Array {
  const bits = new Uint32Array(data.buffer, data.byteOffset, data.length);
  return new Uint8Array(Uint16Array.from(bits, (value) => (value + 0x8000) >>> 16).buffer);
}

const READERS: Record<string, { size: number; toFloats(bytes: Uint8Array): Float32Array }> = {
  F32: { size: 4, toFloats },
  BF16: { size: 2, toFloats: fromBfloat16 },
  F16: { size: 2, toFloats: fromFloat16 },
};
const WRITERS = { F32: bytesOf, BF16: narrow };

interface FloatEntry {
  name: string;
  dims: number[];
  /** Its bytes, from the end of the header. */
  start: number;
  end: number;
  toFloats(bytes: Uint8Array): Float32Array;
}

/** The tensors of floats. Others, such as position ids, are left out. It throws if one overruns the data. */
export function floatEntries({ entries }: Header, dataBytes: number): FloatEntry[] {
  return Object.entries(entries).flatMap(([name, { dtype, shape: dims, data_offsets: offsets }]) => {
    if (!Object.hasOwn(READERS, dtype)) return [];
    const [{ size, toFloats }, [start, end]] = [READERS[dtype]!, offsets];
    if (end > dataBytes || end - start !== size * sizeOf(dims)) throw new RangeError(`${name} is cut short`);
    return { name, dims, start, end, toFloats };
  });
}

/** Tensors in float32 are views of `bytes`. */
export function decodeSafetensors(bytes: Buffer): Safetensors {
  const [header, data] = [decodeHeader(bytes), bytes.subarray(dataStart(bytes))];
  const weights: Weights = new Map();
  for (const { name, dims, start, end, toFloats } of floatEntries(header, data.length))
    weights.set(name, floats(toFloats(data.subarray(start, end)), dims));
  return { weights, metadata: header.metadata };
}

export function encodeSafetensors(
  { weights, metadata }: Safetensors,
  dtype: keyof typeof WRITERS = 'F32',
): Buffer {
  const { size } = READERS[dtype]!;
  const entries: Header['entries'] = {};
  let offset = 0;
  for (const [name, { data, dims }] of weights) {
    entries[name] = { dtype, shape: [...dims], data_offsets: [offset, offset + size * data.length] };
    offset += size * data.length;
  }
  return Buffer.concat([encodeHeader({ entries, metadata }), ...[...weights.values()].map(WRITERS[dtype])]);
}

export async function readSafetensors(path: string): Promise<Safetensors> {
  const bytes = await withFile('read', path, () => readFile(path));
  try {
    return decodeSafetensors(bytes);
  } catch (cause) {
    throw new SegueError('model', `${path} is damaged or is not a model; replace it with a whole copy.`, {
      cause,
    });
  }
}

/** A short name that stands for these weights. */
export function digestWeights(weights: Weights): string {
  return digest([...weights].flatMap(([name, tensor]) => [name, bytesOf(tensor)]));
}
