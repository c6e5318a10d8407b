import { readFile } from 'node:fs/promises';
import { SegueError } from '../core/errors.ts';
import { digest } from '../files/digest.ts';
import { withFile } from '../files/file-error.ts';
import { bytesOf, floats, sizeOf, type Weights } from './tensor.ts';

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

/** Reads the float32 tensors, as views of `bytes`. Others, such as stored position ids, are left out. */
export function decodeSafetensors(bytes: Buffer): Safetensors {
  const dataStart = 8 + Number(bytes.readBigUInt64LE(0));
  const { __metadata__: metadata = {}, ...entries } = JSON.parse(bytes.toString('utf8', 8, dataStart));
  const weights: Weights = new Map();
  for (const [name, { dtype, shape, data_offsets: offsets }] of Object.entries<Entry>(entries)) {
    if (dtype !== 'F32') continue;
    const data = bytes.subarray(dataStart + offsets[0], dataStart + offsets[1]);
    if (data.length !== 4 * sizeOf(shape)) throw new RangeError(`${name} is cut short`);
    weights.set(name, floats(toFloats(data), shape));
  }
  return { weights, metadata };
}

export function encodeSafetensors({ weights, metadata }: Safetensors): Buffer {
  const header: Record<string, Entry | Record<string, string>> = { __metadata__: metadata };
  let offset = 0;
  for (const [name, { data, dims }] of weights) {
    header[name] = { dtype: 'F32', shape: [...dims], data_offsets: [offset, offset + data.byteLength] };
    offset += data.byteLength;
  }
  const json = JSON.stringify(header);
  const length = Math.ceil(Buffer.byteLength(json) / 8) * 8;
  const head = Buffer.alloc(8 + length, ' ');
  head.writeBigUInt64LE(BigInt(length));
  head.write(json, 8);
  return Buffer.concat([head, ...[...weights.values()].map(bytesOf)]);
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
