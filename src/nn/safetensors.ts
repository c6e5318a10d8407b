import { readFile } from 'node:fs/promises';
import { SegueError } from '../core/errors.ts';
import { digest } from '../files/digest.ts';
import { withFile } from '../files/file-error.ts';
import { bytesOf, floats, sizeOf, type Tensor, type Weights } from './tensor.ts';

export interface Safetensors {
  weights: Weights;
  metadata: Record<string, string>;
}

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

function toFloats(bytes: Uint8Array): Float32Array {
  const aligned = bytes.byteOffset % 4 === 0 ? bytes : Uint8Array.from(bytes);
  return new Float32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
}

/** A bfloat16 is the upper half of a float32. */
function widen(bytes: Buffer): Float32Array {
  const bits = new Uint32Array(bytes.length / 2);
  for (let index = 0; index < bits.length; index++) bits[index] = bytes.readUInt16LE(2 * index) << 16;
  return new Float32Array(bits.buffer);
}

function narrow({ data }: Tensor): Uint8Array {
  const bits = new Uint32Array(data.buffer, data.byteOffset, data.length);
  return new Uint8Array(Uint16Array.from(bits, (value) => (value + 0x8000) >>> 16).buffer);
}

/** The types of number that are read and written. */
const NUMBERS = {
  F32: { size: 4, read: toFloats, write: bytesOf },
  BF16: { size: 2, read: widen, write: narrow },
};

type Dtype = keyof typeof NUMBERS;

/** Reads the tensors of floats, float32 ones as views of `bytes`. Others, such as position ids, are left out. */
export function decodeSafetensors(bytes: Buffer): Safetensors {
  const dataStart = 8 + Number(bytes.readBigUInt64LE(0));
  const { __metadata__: metadata = {}, ...entries } = JSON.parse(bytes.toString('utf8', 8, dataStart));
  const weights: Weights = new Map();
  for (const [name, { dtype, shape, data_offsets: offsets }] of Object.entries<Entry>(entries)) {
    if (!Object.hasOwn(NUMBERS, dtype)) continue;
    const { size, read } = NUMBERS[dtype as Dtype];
    const data = bytes.subarray(dataStart + offsets[0], dataStart + offsets[1]);
    if (data.length !== size * sizeOf(shape)) throw new RangeError(`${name} is cut short`);
    weights.set(name, floats(read(data), shape));
  }
  return { weights, metadata };
}

export function encodeSafetensors({ weights, metadata }: Safetensors, dtype: Dtype = 'F32'): Buffer {
  const { size, write } = NUMBERS[dtype];
  const header: Record<string, Entry | Record<string, string>> = { __metadata__: metadata };
  let offset = 0;
  for (const [name, { data, dims }] of weights) {
    header[name] = { dtype, shape: [...dims], data_offsets: [offset, offset + size * data.length] };
    offset += size * data.length;
  }
  const json = JSON.stringify(header);
  const length = Math.ceil(Buffer.byteLength(json) / 8) * 8;
  const head = Buffer.alloc(8 + length, ' ');
  head.writeBigUInt64LE(BigInt(length));
  head.write(json, 8);
  return Buffer.concat([head, ...[...weights.values()].map(write)]);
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
