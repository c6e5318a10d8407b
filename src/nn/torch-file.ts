import { readFile } from 'node:fs/promises';
import { unzipSync } from 'fflate';
import { messageOf, SegueError } from '../core/errors.ts';
import { withFile } from '../files/file-error.ts';
import { PickleReader, type StandIns } from '../files/pickle.ts';
import { floats, sizeOf, type Weights } from './tensor.ts';

/** A run of numbers that lies outside the pickle. */
interface Storage {
  key: string;
  /** Bytes a number: 4 for floats, 8 for counters. */
  size: number;
}

interface View {
  storage: Storage;
  offset: number;
  dims: number[];
  strides: number[];
}

interface Contents {
  views: Map<string, View>;
  storages: Map<string, Uint8Array>;
}

const STAND_INS: StandIns = {
  'collections.OrderedDict': () => new Map(),
  'torch.FloatStorage': () => 4,
  'torch.LongStorage': () => 8,
  'torch._utils._rebuild_tensor_v2': (
    storage: Storage,
    offset: number,
    dims: number[],
    strides: number[],
  ) => ({
    storage,
    offset,
    dims,
    strides,
  }),
};
/** The older format opens with a pickle of its magic number. */
const MAGIC_BYTES = 15;

function storageOf([, size, key]: [string, () => number, string]): Storage {
  return { key, size: size() };
}

/** As PyTorch has written since 1.6. */
function readZipped(bytes: Buffer): Contents {
  const files = new Map(
    Object.entries(unzipSync(bytes)).map(([path, data]) => [path.split('/').at(-1)!, data]),
  );
  const views = new PickleReader(files.get('data.pkl')!, STAND_INS, storageOf).next() as Contents['views'];
  return { views, storages: files };
}

function readUnzipped(bytes: Buffer): Contents {
  const pickles = new PickleReader(bytes.subarray(MAGIC_BYTES), STAND_INS, storageOf);
  const [, , views, keys] = Array.from({ length: 4 }, () => pickles.next()) as [
    0,
    0,
    Contents['views'],
    string[],
  ];
  const sizes = new Map([...views.values()].map(({ storage }) => [storage.key, storage.size]));
  const storages = new Map<string, Uint8Array>();
  let end = MAGIC_BYTES + pickles.position;
  for (const key of keys) {
    const start = end + 8;
    end = start + Number(bytes.readBigUInt64LE(end)) * sizes.get(key)!;
    storages.set(key, bytes.subarray(start, end));
  }
  return { views, storages };
}

/** Copies a view's numbers in row-major order; a weight that was transposed is stored otherwise. */
function gather(bytes: Uint8Array, { offset, dims, strides }: View): Float32Array {
  const stored = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return new Float32Array(sizeOf(dims)).map((_, index) => {
    let place = offset;
    for (let axis = dims.length - 1, rest = index; axis >= 0; rest = Math.floor(rest / dims[axis--]!))
      place += (rest % dims[axis]!) * strides[axis]!;
    return stored.getFloat32(4 * place, true);
  });
}

/** The float tensors of a state dictionary that `torch.save` wrote. */
export async function readTorchWeights(path: string): Promise<Weights> {
  const bytes = await withFile('read', path, () => readFile(path));
  try {
    const { views, storages } =
      bytes.toString('latin1', 0, 2) === 'PK' ? readZipped(bytes) : readUnzipped(bytes);
    const tensors = [...views].filter(([, { storage }]) => storage.size === 4);
    return new Map(
      tensors.map(([name, view]) => [name, floats(gather(storages.get(view.storage.key)!, view), view.dims)]),
    );
  } catch (cause) {
    const message = `${path} is not a file of PyTorch weights (${messageOf(cause)}); give the one that its makers released.`;
    throw new SegueError('model', message, { cause });
  }
}
