import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { readModel } from '../boundaries/model.ts';
import { shippedModel } from '../boundaries/shipped.ts';
import type { SegueOptions } from '../core/options.ts';
import type { Task } from '../core/task.ts';
import { withFile } from '../files/file-error.ts';
import { Runtime } from '../nn/runtime.ts';
import { requireLanguage } from '../transcripts/language.ts';
import { stagesFor } from './stages.ts';

export interface StoredItem {
  name: string;
  bytes: number;
}

const namesIn = (folder: string, recursive = false): Promise<string[]> =>
  readdir(folder, { recursive }).catch(() => []);

async function bytesUnder(folder: string): Promise<number> {
  let bytes = 0;
  for (const name of await namesIn(folder, true)) {
    const found = await stat(join(folder, name)).catch(() => undefined);
    if (found?.isFile()) bytes += found.size;
  }
  return bytes;
}

/** What the cache folder holds: each downloaded model, then what Segue made. */
export async function listStore(cacheFolder: string): Promise<StoredItem[]> {
  const models = join(cacheFolder, 'models');
  const items: StoredItem[] = [];
  for (const publisher of (await namesIn(models)).filter((name) => name !== 'prepared')) {
    for (const name of await namesIn(join(models, publisher))) {
      items.push({ name: `${publisher}/${name}`, bytes: await bytesUnder(join(models, publisher, name)) });
    }
  }
  items.push({ name: 'Networks prepared from them', bytes: await bytesUnder(join(models, 'prepared')) });
  items.push({ name: 'Transcripts and embeddings', bytes: await bytesUnder(join(cacheFolder, 'results')) });
  items.push({
    name: "The editor's playback copies",
    bytes: await bytesUnder(join(cacheFolder, 'playback')),
  });
  items.push({ name: 'Search indexes', bytes: await bytesUnder(join(cacheFolder, 'search')) });
  return items.filter(({ bytes }) => bytes > 0);
}

/** Fetches all that episodes in `language` need, so that later runs need no network. */
export async function fillStore(options: SegueOptions, language: string, task: Task): Promise<void> {
  const code = requireLanguage(language);
  const model = await readModel(options.model ?? shippedModel(code));
  const { store } = new Runtime(options);
  const stages = stagesFor({ model, language: code, speechModel: options.speechModel });
  for (const asset of stages.flatMap(({ assets }) => assets)) await store.fetch(asset, task);
}

/** Removes all that Segue made from episodes and, unless they are to stay, the models. */
export async function clearStore(cacheFolder: string, { keepModels = false } = {}): Promise<void> {
  const parts = ['results', 'playback', 'search', ...(keepModels ? [] : ['models'])];
  for (const folder of parts.map((part) => join(cacheFolder, part))) {
    await withFile('write', folder, () => rm(folder, { recursive: true, force: true }));
  }
}
