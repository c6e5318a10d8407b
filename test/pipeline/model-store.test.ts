import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Segue, train, writeChapters } from '../../src/index.ts';
import { Runtime } from '../../src/nn/runtime.ts';
import { fillStore } from '../../src/pipeline/model-store.ts';
import { record, topics } from '../sound/support.ts';
import { scratchFolder } from '../support/cli.ts';

const talk = [...topics[0].slice(0, 3), ...topics[1].slice(0, 2)];

/** The pretrained models that `work` reads files of or opens networks of. */
async function modelsUsedBy(work) {
  const spies = ['file', 'prepareFile'].map((method) => vi.spyOn(Runtime.prototype, method));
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

test('a download serves a model that listens to audio', async () => {
  const folder = scratchFolder();
  const { sentences } = record(talk, 'ep', folder);
  const chapters = [0, sentences[3].start].map((start) => ({ start, title: 'Part' }));
  await writeChapters(join(folder, 'ep.chapters.json'), { chapters });
  const model = join(scratchFolder(), 'listens.safetensors');
  await train([folder], { output: model, encoders: ['whisper'], epochs: 1, cache: false });
  expect(await modelsUsedBy(() => fillStore({ model }, 'en', {}))).toContain('openai/whisper-base');
});
