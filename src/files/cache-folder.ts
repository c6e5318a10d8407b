import { join } from 'node:path';
import envPaths from 'env-paths';

/** Where models and results are kept: `SEGUE_CACHE_DIR`, else the system's cache folder. */
export function defaultCacheFolder(): string {
  return process.env.SEGUE_CACHE_DIR || envPaths('segue', { suffix: '' }).cache;
}

/** The folder for one kind of thing that Segue makes and keeps; nothing when the cache is off. */
export function cachePart(
  name: 'results' | 'playback',
  { cache = true, cacheFolder = defaultCacheFolder() }: { cache?: boolean; cacheFolder?: string },
): string | undefined {
  return cache ? join(cacheFolder, name) : undefined;
}
