import envPaths from 'env-paths';

/** Where models and results are kept: `SEGUE_CACHE_DIR`, else the system's cache folder. */
export function defaultCacheFolder(): string {
  return process.env.SEGUE_CACHE_DIR || envPaths('segue', { suffix: '' }).cache;
}
