// Each command that takes --llm, against a model that works.
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readChapters } from '../../src/chapters/files.ts';
import { rss } from '../feeds/support.ts';
import { cluster } from '../jobs/cluster.ts';
import { serve as host, recordIn, resultsIn, startSegue as startCommand } from '../jobs/support.ts';
import { startApi } from '../server/support.ts';
import { example } from '../support/audio.ts';
import { scratchFolder, segue } from '../support/cli.ts';
import { missing } from '../support/programs.ts';
import { startSegue } from '../support/server.ts';
import { goodModel, PARTS, serve } from './support.ts';

vi.setConfig({ testTimeout: 400_000 });

const titlesOf = (chapters) => chapters.map(({ title }) => title);
const titlesIn = async (path) => titlesOf((await readChapters(path)).chapters);

/** Its name is new, so that no cache has its replies. */
async function model() {
  const { url, received } = await serve(goodModel);
  return { received, flags: ['--llm', url, '--llm-model', crypto.randomUUID(), '--threads', '1'] };
}

test("serve asks it for a job's chapters and for a new layout, and tells no client its address", async () => {
  const { flags, received } = await model();
  const api = await startApi(scratchFolder(), ...flags);
  const job = await api.ended(await api.upload({ file: ['show.vtt', readFileSync(example('vtt'))] }));
  const result = await api.get(`/${job.id}/result`);
  expect([titlesOf(result.chapters), job.warnings]).toEqual([titlesOf(PARTS), []]);
  expect(JSON.stringify([job, result])).not.toContain(flags[1]);

  const layout = await api.ended(await api.post({ at: [0, 74], only: [1] }, `/${job.id}/layouts`));
  expect((await api.get(`/${layout.id}/result`)).chapters[1].title).toBe(PARTS[2].title);
  expect(received).toHaveLength(2);
});

test('review asks it for the chapters, for the title of an edited one, and for the summaries of a list', async () => {
  const { flags } = await model();
  const transcript = join(scratchFolder(), 'show.vtt');
  copyFileSync(example('vtt'), transcript);
  const { origin, stop } = await startSegue(['review', transcript, ...flags]);
  onTestFinished(async () => void (await stop()));
  const get = (path) => fetch(`${origin}/v1/${path}`);
  const post = async (path, body?) =>
    (
      await fetch(`${origin}/v1/${path}`, {
        method: 'POST',
        ...(body && { body: JSON.stringify(body), headers: { 'Content-Type': 'application/json' } }),
      })
    ).json();

  const [{ id }] = (await (await get('episodes')).json()).episodes;
  const job = await post(`episodes/${id}/analysis`);
  await (await get(`jobs/${job.id}/events`)).text();
  const { chapters, warnings } = await (await get(`jobs/${job.id}/result`)).json();
  expect([titlesOf(chapters), warnings]).toEqual([titlesOf(PARTS), []]);
  expect(await post(`episodes/${id}/titles`, { starts: [0, 125, 225], only: [1] })).toMatchObject([
    { title: PARTS[3].title, summary: PARTS[3].summary },
  ]);
  const placed = await post(`episodes/${id}/outline`, {
    outline: 'Sourdough\nJupiter\nFlat tires\nBees\nInterest',
  });
  expect(placed.chapters[4]).toMatchObject({ title: 'Bees', summary: PARTS[4].summary });
});

test('feed asks it once for an episode that has no chapters', async () => {
  const { flags, received } = await model();
  const files = {
    '/feed.xml': rss([
      '<title>Show</title><guid>1</guid><enclosure url="show.mp3" type="audio/mpeg"/><podcast:transcript url="show.vtt" type="text/vtt"/>',
    ]),
    '/show.mp3': readFileSync(example('mp3')),
    '/show.vtt': readFileSync(example('vtt')),
  };
  const { url } = await host((request, response) => response.end(files[request.url]));
  const out = scratchFolder();
  for (const _ of [1, 2]) await segue(['feed', `${url}/feed.xml`, '--out-dir', out, ...flags]);
  expect(recordIn(out)[0]).toMatchObject({ status: 'made', warnings: [] });
  expect(await titlesIn(join(out, Object.keys(resultsIn(out))[0]))).toEqual(titlesOf(PARTS));
  expect(received).toHaveLength(1);
});

test.skipIf(missing('redis-server'))('a worker asks its own for a queued episode', async () => {
  const { flags } = await model();
  const { url, out, submit } = await cluster();
  startCommand(['worker', '--redis', url, ...flags]);
  const submitted = submit(example('vtt'));
  expect([await submitted.exited, submitted.output]).toEqual([
    0,
    expect.not.stringMatching(/language model/),
  ]);
  expect(await titlesIn(join(out, 'show.chapters.json'))).toEqual(titlesOf(PARTS));
});
