import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { SegueError } from '../core/errors.ts';
import type { Device, SegueOptions } from '../core/options.ts';
import { sum } from '../core/statistics.ts';
import type { Task } from '../core/task.ts';
import { writeFileAtomic } from '../files/atomic.ts';
import { defaultCacheFolder } from '../files/cache-folder.ts';
import { defaultThreads } from '../files/cores.ts';
import { digest } from '../files/digest.ts';
import { makeScratchFolder } from '../files/scratch.ts';
import { CATALOGUE } from '../models/catalogue.ts';
import { evictUnused, markUsed } from '../models/prepared.ts';
import { ModelStore } from '../models/store.ts';
import type { Graph } from './graph.ts';
import { WeightFile } from './onnx.ts';
import { listTensors, PretrainedWeights, type StoredTensor } from './pretrained-weights.ts';
import { ROUNDING_VERSION } from './quantise.ts';
import type { Precision } from './scope.ts';
import { type Hardware, LARGE_NETWORK, Session } from './session.ts';
import { sizeOf, type Tensor, type Weights } from './tensor.ts';

/** A graph is built in memory, where a parameter takes a byte at least. */
const MOST_PARAMETERS = 2e9;

export type RuntimeOptions = Pick<SegueOptions, 'threads' | 'device' | 'cacheFolder'>;

/** What every pretrained network needs from the machine: its files, and a place to run. */
export class Runtime implements Hardware {
  readonly threads: number;
  readonly device: Device;
  readonly store: ModelStore;

  constructor({ threads, device, cacheFolder }: RuntimeOptions = {}) {
    this.threads = threads ?? defaultThreads();
    this.device = device ?? 'cpu';
    this.store = new ModelStore(join(cacheFolder ?? defaultCacheFolder(), 'models'), CATALOGUE);
  }

  /** 8-bit kernels exist only on the CPU. */
  get precision(): Precision {
    return this.device === 'cpu' ? 'int8' : 'float32';
  }

  /** The path of a file of `model`, which is a folder, or a name on Hugging Face that is downloaded once. */
  file(model: string, file: string, task: Task): Promise<string> {
    return this.store.file(model, file, task);
  }

  json<Content>(model: string, file: string, task: Task): Promise<Content> {
    return this.store.json(model, file, task);
  }

  /** A name for the model's weights, for cache keys. */
  identify(model: string): Promise<string> {
    return this.store.identify(model);
  }

  /** With `layers`, those above so many may be missing, and aren't downloaded. */
  async weights(model: string, task: Task, layers?: number): Promise<Weights> {
    const tensors: StoredTensor[] = [];
    for (const file of await this.store.weightFiles(model, task, layers))
      tensors.push(...(await this.store.read(model, file, task, listTensors)));
    if (sum(tensors.map(({ dims }) => sizeOf(dims))) > MOST_PARAMETERS) {
      const cause = `${model} has over 2 billion parameters, the most that Segue loads`;
      throw new SegueError('limit', `${cause}; choose a smaller model.`);
    }
    return new PretrainedWeights(tensors);
  }

  /**
   * Opens a graph made from `model`'s weights. It is built and quantised once, then kept on disk, so
   * `variant` must change whenever what `build` makes does.
   */
  prepare<Outputs = Record<string, Tensor>>(
    model: string,
    variant: string,
    build: () => Promise<Graph>,
    hardware: Hardware = this,
  ): Promise<Session<Outputs>> {
    return this.prepareFile(model, variant, build, (path) =>
      Session.open<Outputs>(path, hardware, LARGE_NETWORK),
    );
  }

  /** As `prepare`, for a caller that opens the graph's file itself, such as in another thread. */
  async prepareFile<Opened>(
    model: string,
    variant: string,
    build: () => Promise<Graph>,
    open: (path: string) => Promise<Opened>,
  ): Promise<Opened> {
    const path = await this.#preparedPath(model, variant);
    // A damaged graph is built again; any other fault comes back on the second try.
    const kept = existsSync(path) && (await Promise.allSettled([open(path)]))[0];
    if (!kept || kept.status === 'rejected') return open(await saveGraph(path, build));
    await markUsed(path, weightsBeside(path));
    return kept.value;
  }

  /** Whether `prepare` would find the graph on disk. */
  async isPrepared(model: string, variant: string): Promise<boolean> {
    return existsSync(await this.#preparedPath(model, variant));
  }

  async #preparedPath(model: string, variant: string): Promise<string> {
    const key = digest([await this.identify(model), variant, `${ROUNDING_VERSION}`]);
    return join(this.store.folder, 'prepared', `${key}.onnx`);
  }
}

function weightsBeside(path: string): string {
  return path.replace(/onnx$/, 'weights');
}

/** Returns where the graph is. If the cache takes no writes, that is a folder that lasts as long as the process. */
async function saveGraph(path: string, build: () => Promise<Graph>): Promise<string> {
  const weights = new WeightFile(basename(weightsBeside(path)));
  const bytes = (await build()).encode(weights);
  const saveAt = async (place: string): Promise<string> => {
    await writeFileAtomic(weightsBeside(place), weights.chunks);
    await writeFileAtomic(place, bytes);
    return place;
  };
  await evictUnused(dirname(path));
  return saveAt(path).catch(async () => saveAt(join(await makeScratchFolder(), basename(path))));
}
