import { readdir, readFile, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import { writeFileAtomic } from './atomic.ts';
import { DIGEST_LENGTH, digest } from './digest.ts';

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

const DEFAULT_LIMIT_MB = 4000;
/** The share of the limit that a process writes between two looks at the folder's size. */
const SLACK = 0.02;

/** Costly results, found again by what they were made from. The least recently used go first. */
export class ResultCache {
  readonly #folder: string | undefined;
  readonly #limit = (Number(process.env.SEGUE_CACHE_LIMIT_MB) || DEFAULT_LIMIT_MB) * 1e6;
  #writtenSinceTrim = Number.POSITIVE_INFINITY;

  /** Without a folder, nothing is kept. */
  constructor(folder?: string) {
    this.#folder = folder;
  }

  /** `key` gives everything that the result depends on. */
  async remember<Value>(
    key: () => Promise<string[]>,
    codec: Codec<Value>,
    task: Task,
    compute: () => Promise<Value>,
  ): Promise<Value> {
    if (!this.#folder) return compute();
    const path = join(this.#folder, digest(await key()));
    const kept = await this.#read(path);
    if (kept) return codec.decode(kept);

    const value = await compute();
    // The result stands without its copy.
    await this.#write(this.#folder, path, codec.encode(value)).catch((error) =>
      task.onWarning?.({ code: 'not-cached', message: messageOf(error) }),
    );
    return value;
  }

  async #read(path: string): Promise<Buffer | undefined> {
    const bytes = await readFile(path).catch(() => undefined);
    const content = bytes?.subarray(DIGEST_LENGTH);
    if (!content || bytes?.toString('latin1', 0, DIGEST_LENGTH) !== digest([content])) return undefined;
    await utimes(path, new Date(), new Date()).catch(() => {});
    return content;
  }

  async #write(folder: string, path: string, content: Uint8Array): Promise<void> {
    await writeFileAtomic(path, [digest([content]), content]);
    this.#writtenSinceTrim += content.length;
    if (this.#writtenSinceTrim < this.#limit * SLACK) return;
    this.#writtenSinceTrim = 0;

    const files = await Promise.all(
      (await readdir(folder)).map(async (name) => {
        // Another process may be trimming too.
        const found = await stat(join(folder, name)).catch(() => ({ size: 0, mtimeMs: 0 }));
        return { name, size: found.size, usedAt: found.mtimeMs };
      }),
    );
    let room = this.#limit * (1 - SLACK);
    for (const { name, size } of files.sort((left, right) => right.usedAt - left.usedAt)) {
      room -= size;
      if (room < 0) await rm(join(folder, name), { force: true });
    }
  }
}
