import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { readModel } from '../../src/boundaries/model.ts';
import { SCORERS } from '../../src/boundaries/scorers/registry.ts';
import { shippedModel } from '../../src/boundaries/shipped.ts';
import { Segue, train, writeChapters } from '../../src/index.ts';
import { CATALOGUE, lowerLayersFile } from '../../src/models/catalogue.ts';
import { ModelStore } from '../../src/models/store.ts';
import { Runtime } from '../../src/nn/runtime.ts';
import { fillStore } from '../../src/pipeline/model-store.ts';
import { STAGE_VERSIONS, stagesFor } from '../../src/pipeline/stages.ts';
import { record, topics } from '../sound/support.ts';
import { scratchFolder } from '../support/cli.ts';

const talk = [...topics[0].slice(0, 3), ...topics[1].slice(0, 2)];

/** The pretrained models that `work` reads files of or opens networks of. */
async function modelsUsedBy(work) {
  const spies = [vi.spyOn(ModelStore.prototype, 'file'), vi.spyOn(Runtime.prototype, 'prepareFile')];
  try {
    await work();
    return [...new Set(spies.flatMap((spy) => spy.mock.calls.map(([model]) => model)))].sort();
  } finally {
    vi.restoreAllMocks();
  }
}

test('a download fetches every model that a recording needs', async () => {
  const fetched = await modelsUsedBy(() => fillStore({}, 'en', {}));
  const segue = await Segue.load({ cache: false });
  const needed = await modelsUsedBy(() =>
    segue.chapters(record(talk).audio, { transcript: false }).finally(() => segue.dispose()),
  );
  expect(needed).not.toEqual([]);
  expect(fetched).toEqual(needed);
});

test('all that an English recording needs is pinned, and comes to 1.5 GB at most', async () => {
  const { store } = new Runtime();
  const stages = stagesFor({ model: await readModel(shippedModel('en')), language: 'en' });
  const sizes = new Map();
  for (const { model, files, layersRead } of stages.flatMap(({ assets }) => assets)) {
    const { lowerLayers, files: pinned } = CATALOGUE[model];
    const isPart = layersRead?.(await store.json(model, 'config.json', {})) <= lowerLayers;
    for (const file of [...files, isPart ? lowerLayersFile(lowerLayers) : 'model.safetensors'])
      sizes.set(`${model}/${file}`, pinned[file].bytes);
  }
  expect([...sizes.values()].reduce((total, bytes) => total + bytes)).toBeLessThanOrEqual(1.5e9);
});

test.each([
  ['a stage', STAGE_VERSIONS, 'kinds'],
  ['a scorer', SCORERS.bilstm, 'version'],
  ['a download', CATALOGUE['sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2'], 'commit'],
])('a new version of %s changes the models’ id', async (_, holder, key) => {
  const modelId = async () => (await Segue.load()).modelId();
  const [before, version] = [await modelId(), holder[key]];
  holder[key] += 1;
  const after = await modelId().finally(() => Object.assign(holder, { [key]: version }));
  expect([after === before, await modelId()]).toEqual([false, before]);
});

test('a download serves a model that listens to audio', async () => {
  const folder = scratchFolder();
  const { sentences } = record(talk, 'ep', folder);
  const chapters = [0, sentences[3].start].map((start) => ({ start, title: 'Part' }));
  await writeChapters(join(folder, 'ep.chapters.json'), { chapters });
  const model = join(scratchFolder(), 'listens.safetensors');
  await train([folder], { output: model, encoders: ['whisper'], epochs: 1, cache: false });
  expect(await modelsUsedBy(() => fillStore({ model }, 'en', {}))).toContain('openai/whisper-base');
});
