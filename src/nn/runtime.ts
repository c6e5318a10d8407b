import { existsSync } from 'node:fs';
import { readFile, rm, stat } from 'node:fs/promises';
import { isAbsolute, join, resolve } from 'node:path';
import { SegueError } from '../core/errors.ts';
import type { Device, SegueOptions } from '../core/options.ts';
import type { Task } from '../core/task.ts';
import { writeFileAtomic } from '../files/atomic.ts';
import { defaultCacheFolder } from '../files/cache-folder.ts';
import { usableCores } from '../files/cores.ts';
import { digest } from '../files/digest.ts';
import { causeOf, withFile } from '../files/file-error.ts';
import type { Graph } from './graph.ts';
import { decodeSafetensors } from './safetensors.ts';
import type { Precision } from './scope.ts';
import { type Hardware, Session } from './session.ts';
import type { Tensor, Weights } from './tensor.ts';

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
/** Node reads no larger file in one piece, and ONNX holds no larger graph. */
const MAX_FILE_BYTES = 2 ** 31 - 1;

/** Whether `model` names a folder, rather than a model on Hugging Face. */
export function isModelFolder(model: string): boolean {
  return isAbsolute(model) || !HUB_NAME.test(model) || existsSync(join(model, 'config.json'));
}

export type RuntimeOptions = Pick<SegueOptions, 'threads' | 'device' | 'cacheFolder'>;

/** What every pretrained network needs from the machine: its files, and a place to run. */
export class Runtime implements Hardware {
  readonly threads: number;
  readonly device: Device;
  readonly modelsFolder: string;

  constructor({ threads, device, cacheFolder }: RuntimeOptions = {}) {
    this.threads = threads ?? usableCores();
    this.device = device ?? 'cpu';
    this.modelsFolder = join(cacheFolder ?? defaultCacheFolder(), 'models');
  }

  /** 8-bit kernels exist only on the CPU. */
  get precision(): Precision {
    return this.device === 'cpu' ? 'int8' : 'float32';
  }

  /** The path of a file of `model`, which is a folder, or a name on Hugging Face that is downloaded once. */
  async file(model: string, file: string, task: Task): Promise<string> {
    if (isModelFolder(model)) return join(model, file);
    const path = join(this.modelsFolder, model, file);
    if (existsSync(path)) return path;
    const { fetchFromHub } = await import('./hub.ts');
    await this.#keep(fetchFromHub(model, file, path, { ...task, maxBytes: MAX_FILE_BYTES }));
    return path;
  }

  json<Content>(model: string, file: string, task: Task): Promise<Content> {
    return this.#read(model, file, task, (bytes) => JSON.parse(bytes.toString()));
  }

  weights(model: string, task: Task): Promise<Weights> {
    return this.#read(model, 'model.safetensors', task, (bytes) => decodeSafetensors(bytes).weights);
  }

  /** A download that has been damaged since is fetched again; a user's own file is left alone. */
  async #read<Content>(
    model: string,
    file: string,
    task: Task,
    parse: (bytes: Buffer) => Content,
  ): Promise<Content> {
    for (let retry = !isModelFolder(model); ; retry = false) {
      const path = await this.file(model, file, task);
      if ((await withFile('read', path, () => stat(path))).size > MAX_FILE_BYTES)
        throw new SegueError(
          'limit',
          `${path} is over 2 GB, the most that Segue loads; choose a smaller model.`,
        );
      const bytes = await withFile('read', path, () => readFile(path));
      try {
        return parse(bytes);
      } catch (cause) {
        if (!retry)
          throw new SegueError('model', `${path} is damaged; replace it with a whole copy.`, { cause });
        await rm(path, { force: true });
      }
    }
  }

  /** The user didn't choose this folder, so a failed write to it says how to. */
  #keep(write: Promise<void>): Promise<void> {
    return write.catch((cause) => {
      if (!(cause instanceof SegueError && cause.code === 'file')) throw cause;
      const message = `Can't keep models in ${this.modelsFolder} (${causeOf(cause)}); set SEGUE_CACHE_DIR to another folder.`;
      throw new SegueError('file', message, { cause: cause.cause });
    });
  }

  /** Tells one set of weights from another, for cache keys: a folder's may change under the same name. */
  async identify(model: string): Promise<string> {
    if (!isModelFolder(model)) return model;
    const path = resolve(model, 'model.safetensors');
    const { size, mtimeMs } = await withFile('read', path, () => stat(path));
    return `${path} ${size} ${mtimeMs}`;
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
    return this.prepareFile(model, variant, build, (path) => Session.open<Outputs>(path, hardware));
  }

  /** As `prepare`, for a caller that opens the graph's file itself, such as in another thread. */
  async prepareFile<Opened>(
    model: string,
    variant: string,
    build: () => Promise<Graph>,
    open: (path: string) => Promise<Opened>,
  ): Promise<Opened> {
    const key = digest([await this.identify(model), variant]);
    const path = join(this.modelsFolder, 'prepared', `${key}.onnx`);
    // A damaged graph is built again; any other fault comes back on the second try.
    const kept = existsSync(path) && (await open(path).catch(() => undefined));
    if (kept) return kept;
    await this.#keep(writeFileAtomic(path, (await build()).encode()));
    return open(path);
  }
}
