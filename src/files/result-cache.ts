import { readFile, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import type { Task } from '../core/task.ts';
import { writeFileAtomic } from './atomic.ts';
import { type CacheOptions, cacheLimit, cacheParts, trimFolders } from './cache-folder.ts';
import { DIGEST_LENGTH, digest } from './digest.ts';
import { causeOf } from './file-error.ts';

/** How a kind of result is kept on disk. */
export interface Codec<Value> {
  encode(value: Value): Uint8Array;
  decode(bytes: Buffer): Value;
}

export function jsonCodec<Value>(): Codec<Value> {
  return {
    encode: (value) => Buffer.from(JSON.stringify(value)),
    decode: (bytes) => JSON.parse(bytes.toString()),
  };
}

/** The share of the limit that a process writes between two looks at the folder's size. */
const SLACK = 0.02;

/** Costly results, found again by what they were made from. The least recently used go first. */
export class ResultCache {
  readonly #folders: string[];
  readonly #limit = cacheLimit();
  #writtenSinceTrim = Number.POSITIVE_INFINITY;
  #hasWarned = false;

  /** Results go in the first folder; without one, nothing is kept. Files in the others make room for them. */
  constructor(...folders: string[]) {
    this.#folders = folders;
  }

  /** The one in the cache folder. A playback copy is quicker to make again than any result, so those give way. */
  static for(options: CacheOptions): ResultCache {
    const parts = cacheParts(options);
    return parts ? new ResultCache(parts.results, parts.playback) : new ResultCache();
  }

  /** `key` gives everything that the result depends on. */
  async remember<Value>(
    key: () => Promise<string[]>,
    codec: Codec<Value>,
    task: Task,
    compute: () => Promise<Value>,
  ): Promise<Value> {
    if (this.#folders.length === 0) return compute();
    const parts = await key();
    const kept = await this.find(parts, codec);
    if (kept !== undefined) return kept;
    const value = await compute();
    await this.keep(parts, codec, value, task);
    return value;
  }

  /** With `keep`, for results that are made several at a time. */
  async find<Value>(key: string[], codec: Codec<Value>): Promise<Value | undefined> {
    const [folder] = this.#folders;
    const kept = folder && (await this.#read(join(folder, digest(key))));
    return kept ? codec.decode(kept) : undefined;
  }

  async keep<Value>(key: string[], codec: Codec<Value>, value: Value, task: Task): Promise<void> {
    const [folder] = this.#folders;
    if (!folder) return;
    // The result stands without its copy.
    await this.#write(join(folder, digest(key)), codec.encode(value)).catch((error) => {
      const message = `Can't keep results in ${folder} (${causeOf(error)}), so later runs will repeat the work.`;
      if (!this.#hasWarned) task.onWarning?.({ code: 'not-cached', message });
      this.#hasWarned = true;
    });
  }

  async #read(path: string): Promise<Buffer | undefined> {
    const bytes = await readFile(path).catch(() => undefined);
    const content = bytes?.subarray(DIGEST_LENGTH);
    if (!content || bytes?.toString('latin1', 0, DIGEST_LENGTH) !== digest([content])) return undefined;
    await utimes(path, new Date(), new Date()).catch(() => {});
    return content;
  }

  async #write(path: string, content: Uint8Array): Promise<void> {
    await writeFileAtomic(path, [digest([content]), content]);
    this.#writtenSinceTrim += content.length;
    if (this.#writtenSinceTrim < this.#limit * SLACK) return;
    this.#writtenSinceTrim = 0;
    await trimFolders(this.#folders, this.#limit * (1 - SLACK));
  }
}
