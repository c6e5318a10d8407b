import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { SegueError } from '../core/errors.ts';

const DEFAULT_LIMIT_MB = 4000;

/** The folders of what Segue makes from episodes. They share one size limit. */
export interface CacheParts {
  results: string;
  playback: string;
}

/** The options that say whether, and where, anything is kept. */
export interface CacheOptions {
  cache?: boolean;
  cacheFolder?: string;
}

/** Where models and results are kept: `SEGUE_CACHE_DIR`, else the system's cache folder. */
export function defaultCacheFolder(): string {
  return process.env.SEGUE_CACHE_DIR || envPaths('segue', { suffix: '' }).cache;
}

/** Nothing when the cache is off. */
export function cacheParts({
  cache = true,
  cacheFolder = defaultCacheFolder(),
}: CacheOptions): CacheParts | undefined {
  return cache
    ? { results: join(cacheFolder, 'results'), playback: join(cacheFolder, 'playback') }
    : undefined;
}

/** The most bytes that the parts may take together. */
export function cacheLimit(): number {
  const text = process.env.SEGUE_CACHE_LIMIT_MB;
  const megabytes = Number(text || DEFAULT_LIMIT_MB);
  if (megabytes >= 0) return megabytes * 1e6;
  throw new SegueError(
    'usage',
    `SEGUE_CACHE_LIMIT_MB can't be "${text}"; give a number, such as ${DEFAULT_LIMIT_MB}.`,
  );
}

/** The files in `folder`, the most recently used first. */
export async function filesByUse(folder: string): Promise<{ path: string; size: number }[]> {
  const files = await Promise.all(
    (await readdir(folder).catch(() => [])).map(async (name) => {
      const path = join(folder, name);
      // Another process may be removing files too.
      const { size, mtimeMs } = await stat(path).catch(() => ({ size: 0, mtimeMs: 0 }));
      return { path, size, mtimeMs };
    }),
  );
  return files.sort((left, right) => right.mtimeMs - left.mtimeMs);
}

/** Removes files until `folders` fit in `room` bytes: from the last folder first, and the least recently used. */
export async function trimFolders(folders: string[], room: number): Promise<void> {
  let left = room;
  for (const folder of folders) {
    for (const { path, size } of await filesByUse(folder)) {
      left -= size;
      if (left < 0) await rm(path, { force: true });
    }
  }
}
