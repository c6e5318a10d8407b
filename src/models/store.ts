import { existsSync } from 'node:fs';
import { readFile, rm, stat } from 'node:fs/promises';
import { basename, isAbsolute, join, resolve } from 'node:path';
import { SegueError } from '../core/errors.ts';
import type { Asset } from '../core/stage.ts';
import type { Task } from '../core/task.ts';
import { digestFile } from '../files/digest.ts';
import { causeOf, withFile } from '../files/file-error.ts';
import { type Catalogue, lowerLayersFile, WEIGHTS_FILE } from './catalogue.ts';

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
/** Says which file holds each tensor, where the weights are in several. */
const SHARD_INDEX = 'model.safetensors.index.json';

/** Whether `model` names a folder, rather than a model on Hugging Face. */
export function isModelFolder(model: string): boolean {
  return isAbsolute(model) || !HUB_NAME.test(model) || existsSync(join(model, 'config.json'));
}

async function readShardIndex(path: string): Promise<string[]> {
  const shards = new Set(Object.values<string>(JSON.parse(await readText(path)).weight_map));
  if ([...shards].some((name) => name !== basename(name))) throw new Error('A shard is in another folder');
  return [...shards];
}

const readText = (path: string): Promise<string> => withFile('read', path, () => readFile(path, 'utf8'));

/** Pretrained models' files. A model is a folder, or a name on Hugging Face whose files are downloaded once. */
export class ModelStore {
  readonly folder: string;
  readonly #catalogue: Catalogue;

  constructor(folder: string, catalogue: Catalogue) {
    this.folder = folder;
    this.#catalogue = catalogue;
  }

  async file(model: string, file: string, task: Task): Promise<string> {
    const path = this.#pathOf(model, file);
    if (isModelFolder(model) || existsSync(path)) return path;
    const { fetchFromHub } = await import('./hub.ts');
    await this.keep(fetchFromHub({ model, file, pinned: this.#catalogue[model] }, path, task));
    return path;
  }

  json<Content>(model: string, file: string, task: Task): Promise<Content> {
    return this.read(model, file, task, async (path) => JSON.parse(await readText(path)));
  }

  /** A download that has been damaged since is fetched again; a user's own file is left alone. */
  async read<Content>(
    model: string,
    file: string,
    task: Task,
    parse: (path: string) => Promise<Content>,
  ): Promise<Content> {
    const isDownload = !isModelFolder(model);
    const sha256 = isDownload && this.#catalogue[model]?.files[file]?.sha256;
    for (let isOld = existsSync(this.#pathOf(model, file)); ; isOld = false) {
      const path = await this.file(model, file, task);
      try {
        // A digest is the first half of a SHA-256.
        if (isOld && sha256 && !sha256.startsWith(await digestFile(path, task))) throw new Error('Wrong digest');
        return await parse(path);
      } catch (cause) {
        task.signal?.throwIfAborted();
        if (cause instanceof SegueError) throw cause;
        if (!isOld || !isDownload)
          throw new SegueError('model', `${path} is damaged; replace it with a whole copy.`, { cause });
        await this.keep(withFile('write', path, () => rm(path, { force: true })));
      }
    }
  }

  /** Fetches the files that hold the model's weights, or at least its first `layers`, and returns their names. */
  async weightFiles(model: string, task: Task, layers = Infinity): Promise<string[]> {
    const has = (file: string): boolean => existsSync(this.#pathOf(model, file));
    if (has(WEIGHTS_FILE)) return [WEIGHTS_FILE];
    if (has(SHARD_INDEX)) return this.#shards(model, task);
    const pinned = isModelFolder(model) ? undefined : this.#catalogue[model];
    if (pinned?.lowerLayers && layers <= pinned.lowerLayers) {
      const file = lowerLayersFile(pinned.lowerLayers);
      await this.file(model, file, task);
      // A mirror that serves no ranges can give only the whole.
      if (has(file)) return [file];
    }
    try {
      await this.file(model, WEIGHTS_FILE, task);
      return [WEIGHTS_FILE];
    } catch (error) {
      if (pinned || !(await import('./hub.ts')).isNotFound(error)) throw error;
      await this.file(model, SHARD_INDEX, task).catch(() => Promise.reject(error));
      return this.#shards(model, task);
    }
  }

  /** Downloads whatever of `asset` is missing. */
  async fetch({ model, files, layersRead }: Asset, task: Task): Promise<void> {
    for (const file of files) await this.json(model, file, task);
    await this.weightFiles(model, task, layersRead?.(await this.json(model, 'config.json', task)));
  }

  /** Tells one set of weights from another, for cache keys: a folder's may change under the same name. */
  async identify(model: string): Promise<string> {
    if (!isModelFolder(model)) return model;
    const paths = (await this.weightFiles(model, {})).map((file) => resolve(model, file));
    const stamps = paths.map(async (path) => {
      const { size, mtimeMs } = await withFile('read', path, () => stat(path));
      return `${path} ${size} ${mtimeMs}`;
    });
    return (await Promise.all(stamps)).join();
  }

  /** The user didn't choose this folder, so a failed write to it says how to. */
  keep(write: Promise<void>): Promise<void> {
    return write.catch((cause) => {
      if (!(cause instanceof SegueError && cause.code === 'file')) throw cause;
      const message = `Can't keep models in ${this.folder} (${causeOf(cause)}); set SEGUE_CACHE_DIR to another folder.`;
      throw new SegueError('file', message, { cause: cause.cause });
    });
  }

  #pathOf(model: string, file: string): string {
    return isModelFolder(model) ? join(model, file) : join(this.folder, model, file);
  }

  async #shards(model: string, task: Task): Promise<string[]> {
    const shards = await this.read(model, SHARD_INDEX, task, readShardIndex);
    for (const shard of shards) await this.file(model, shard, task);
    return shards;
  }
}
