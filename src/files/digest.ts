import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { Task } from '../core/task.ts';
import { withFile } from './file-error.ts';

export const DIGEST_LENGTH = 32;

/** A short name that stands for these contents. */
export function digest(parts: Iterable<string | Uint8Array>): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part).update('\0');
  return hash.digest('hex').slice(0, DIGEST_LENGTH);
}

/** A file's size and time, which tell that it has changed without reading it. */
export async function stampFile(path: string): Promise<string> {
  const { size, mtimeMs } = await withFile('read', path, () => stat(path));
  return `${size}@${Math.floor(mtimeMs)}`;
}

export function digestFile(path: string, { signal }: Task): Promise<string> {
  return withFile('read', path, async () => {
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) {
      signal?.throwIfAborted();
      hash.update(chunk);
    }
    return hash.digest('hex').slice(0, DIGEST_LENGTH);
  });
}
