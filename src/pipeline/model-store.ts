import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { SAMPLE_RATE } from '../audio/decode.ts';
import { toPcm, wavHeader } from '../audio/wav.ts';
import { type Model, readModel } from '../boundaries/model.ts';
import { shippedModel } from '../boundaries/shipped.ts';
import type { Task } from '../core/task.ts';
import { writeFileAtomic } from '../files/atomic.ts';
import { withFile } from '../files/file-error.ts';
import { makeScratchFolder, removeScratchFolder } from '../files/scratch.ts';
import { Recogniser } from '../speech/recogniser.ts';
import { requireLanguage } from '../transcripts/language.ts';
import { Chapterer } from './chapterer.ts';
import { PipelineContext } from './context.ts';
import type { SegueOptions } from './options.ts';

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
  return items.filter(({ bytes }) => bytes > 0);
}

/** Chapters an episode of one word, which loads every network that a real one does. */
async function rehearse(model: Model, language: string, context: PipelineContext, task: Task): Promise<void> {
  const chapterer = new Chapterer(context, model);
  const folder = await makeScratchFolder();
  try {
    // A model with an audio encoder refuses an episode that has no audio.
    const audio = join(folder, 'silence.wav');
    const second = toPcm(new Float32Array(SAMPLE_RATE));
    await writeFileAtomic(audio, [wavHeader(second.length, SAMPLE_RATE), second]);
    const sentences = [{ start: 0, end: 1, text: 'Lighthouse' }];
    const episode = { transcript: { sentences, duration: 1, language }, audio };
    await chapterer.layOut(episode, await chapterer.score(episode, task), {}, task);
  } finally {
    await chapterer.dispose();
    await removeScratchFolder(folder);
  }
}

/** Fetches and prepares all that episodes in `language` need, so that later runs need no network. */
export async function fillStore(options: SegueOptions, language: string, task: Task): Promise<void> {
  const code = requireLanguage(language);
  const context = new PipelineContext({ ...options, cache: false });
  await rehearse(await readModel(options.model ?? shippedModel(code)), code, context, task);
  const recogniser = await Recogniser.load(context.runtime, options.speechModel, task);
  await recogniser.dispose();
}

/** Removes all that Segue made from episodes and, unless they are to stay, the models. */
export async function clearStore(cacheFolder: string, { keepModels = false } = {}): Promise<void> {
  const parts = ['results', 'playback', ...(keepModels ? [] : ['models'])];
  for (const folder of parts.map((part) => join(cacheFolder, part))) {
    await withFile('write', folder, () => rm(folder, { recursive: true, force: true }));
  }
}
