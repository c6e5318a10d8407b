import { closeSync, openSync, readSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { withFile } from '../files/file-error.ts';
import { dataStart, decodeHeader, LENGTH_BYTES } from '../models/safetensors-header.ts';
import { floatEntries } from './safetensors.ts';
import type { Tensor } from './tensor.ts';

/** A tensor that is still on disk. */
export interface StoredTensor {
  name: string;
  dims: number[];
  read(): Float32Array;
}

function readRange(path: string, start: number, end: number): Buffer {
  const bytes = Buffer.alloc(end - start);
  const file = openSync(path, 'r');
  try {
    if (readSync(file, bytes, 0, bytes.length, start) < bytes.length)
      throw new RangeError(`${path} is cut short`);
    return bytes;
  } finally {
    closeSync(file);
  }
}

/** The float tensors of a safetensors file. Only its header is read now. */
export async function listTensors(path: string): Promise<StoredTensor[]> {
  const { size } = await withFile('read', path, () => stat(path));
  const first = dataStart(readRange(path, 0, LENGTH_BYTES));
  return floatEntries(decodeHeader(readRange(path, 0, first)), size - first).map(
    ({ name, dims, start, end, toFloats }) => ({
      name,
      dims,
      read: () => toFloats(readRange(path, first + start, first + end)),
    }),
  );
}

function lazyTensor({ dims, read }: StoredTensor): Tensor {
  let data: Float32Array | undefined;
  return {
    type: 'float32',
    dims,
    get data() {
      data ??= read();
      return data;
    },
  };
}

/**
 * Weights whose numbers are read and widened when they are first used. `get` hands out a tensor that the map
 * doesn't hold on to, so a graph that quantises layer by layer never has the whole model as float32.
 */
export class PretrainedWeights extends Map<string, Tensor> {
  readonly #origins = new WeakMap<Tensor, StoredTensor>();

  constructor(tensors: readonly StoredTensor[]) {
    super();
    for (const stored of tensors) {
      const tensor = lazyTensor(stored);
      this.#origins.set(tensor, stored);
      this.set(stored.name, tensor);
    }
  }

  override get(name: string): Tensor | undefined {
    const tensor = super.get(name);
    const stored = tensor && this.#origins.get(tensor);
    return stored ? lazyTensor(stored) : tensor;
  }
}
