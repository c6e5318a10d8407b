import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { defaultCacheFolder } from '../../src/files/cache-folder.ts';

/** Makes `folder` a cache that has the models, and no results. */
export function withModels(folder: string) {
  const models = join(defaultCacheFolder(), 'models');
  mkdirSync(models, { recursive: true });
  symlinkSync(models, join(folder, 'models'), 'junction');
  return folder;
}

/** Each run has a cache of its own. Its tests share their work, and none passes on what older code made. */
export function setup() {
  const folder = withModels(mkdtempSync(join(tmpdir(), 'segue-test-cache-')));
  process.env.SEGUE_CACHE_DIR = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
