import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Webhooks } from '../../src/server/service/webhooks.ts';
import { cluster } from '../jobs/cluster.ts';
import { serve, slowEpisode, tinyTranscript, until, write } from '../jobs/support.ts';
import { lacksTools, probe } from '../media/support.ts';
import { example } from '../support/audio.ts';
import { root, scratchFolder, segue } from '../support/cli.ts';
import { missing } from '../support/programs.ts';
import { QUICK, receiver, startApi } from './support.ts';

const LOCAL = ['--allow-private', '--threads', '1'];
/** A webhook that was on its way at a kill comes twice. */
const idsHeardBy = ({ events }) => new Set(events.map(({ data }) => data.id));
const jobFolders = (folder) => readdirSync(folder).filter((name) => name.startsWith('job-'));

test.skipIf(lacksTools)(
  'a URL gives chapters, a transcript and chaptered media, which are laid out again with no download',
  async () => {
    const files = await serve(({ url }, response) => response.end(readFileSync(example(url.slice(-3)))));
    const api = await startApi(scratchFolder(), ...LOCAL);
    const urls = { url: `${files.url}/My%20show.mp3`, transcript: `${files.url}/words.vtt` };
    const first = await api.ended(await api.post({ ...urls, ...QUICK, embed: true }));
    expect(first).toMatchObject({ state: 'done', name: 'My show.mp3', fraction: 1 });
    expect(await (await api.call(`/${first.id}/transcript?format=srt`)).text()).toMatch(
      /^1\n.* --> .*sourdough/is,
    );

    const second = await api.post({ at: [0, 60, 120], only: [], embed: true }, `/${first.id}/layouts`);
    await api.remove(first.id);
    expect((await api.ended(second)).state).toBe('done');
    const media = await api.call(`/${second.id}/media`);
    expect(media.headers.get('Content-Disposition')).toContain('My show.mp3');
    const copy = write(join(scratchFolder(), 'copy.mp3'), Buffer.from(await media.arrayBuffer()));
    expect(probe(copy)).toMatchObject({ packets: probe(example('mp3')).packets });
    expect(probe(copy).chapters.map(([start]) => start)).toEqual([0, 60, 120]);
    expect(files.requests).toHaveLength(2);

    const third = await api.ended(await api.post(QUICK, `/${second.id}/layouts`));
    expect((await api.get(`/${third.id}/media`)).error.code).toBe('no-media');
    expect((await api.post({ embed: true }, `/${third.id}/layouts`)).error.code).toBe('no-media');
  },
);

test('kill -9 loses no finished job, no waiting one and no webhook', async () => {
  const [folder, slow] = [scratchFolder(), await slowEpisode()];
  const files = await serve((_, response) => response.end(tinyTranscript()));
  let isUp = false;
  const hook = await receiver(() => (isUp ? 204 : 503));
  const before = await startApi(folder, ...LOCAL);
  const done = await before.ended(
    await before.post({ url: `${files.url}/a.vtt`, ...QUICK, webhook: hook.url }),
  );
  const chapters = await before.get(`/${done.id}/chapters`);
  const running = await before.post({ url: slow.url, ...QUICK, webhook: hook.url });
  const waiting = await before.upload({ file: ['b.vtt', 'WEBVTT'] }, `?webhook=${hook.url}`);
  await until(() => slow.requests.length && hook.requests.length);
  await before.stop('SIGKILL');

  isUp = true;
  slow.release();
  const after = await startApi(folder, ...LOCAL);
  expect(await after.get(`/${done.id}/chapters`)).toEqual(chapters);
  await until(() => idsHeardBy(hook).size === 3);
  expect(Object.fromEntries(hook.events.map((event) => [event.data.id, event]))).toMatchObject({
    [done.id]: { type: 'job.done' },
    [running.id]: { type: 'job.done' },
    [waiting.id]: { type: 'job.failed', data: { error: { message: expect.stringMatching(/^b\.vtt /) } } },
  });
  await expect.poll(async () => (await after.get(`/${done.id}`)).webhook.state).toBe('delivered');
  expect(files.requests).toHaveLength(1);

  const page = await after.get('?state=done&limit=1');
  const last = await after.get(`?state=done&limit=1&before=${page.next}`);
  expect([page, last]).toMatchObject([{ jobs: [{ id: running.id }] }, { jobs: [{ id: done.id }] }]);
  expect(last.next).toBeUndefined();
});

test('a bad URL, a dead webhook or a disk that refuses fails only its own job, with its cause', async () => {
  const [folder, slow] = [scratchFolder(), await slowEpisode()];
  const files = await serve(({ url }, response) =>
    url === '/huge.mp3' ? response.end(Buffer.alloc(3e6)) : response.writeHead(404).end(),
  );
  const hook = await receiver((path) => (path === '/gone' ? 410 : 307));
  const api = await startApi(folder, ...LOCAL, '--max-upload', '2');

  const blocked = await api.post({ url: slow.url, ...QUICK });
  write(join(folder, `job-${blocked.id}`, 'result.json', 'in-the-way'), '');
  const gone = await api.post({ url: `${files.url}/gone.mp3`, webhook: `${hook.url}/gone` });
  const huge = await api.post({ url: `${files.url}/huge.mp3` });
  const good = await api.post({ url: slow.url, ...QUICK, webhook: `${hook.url}/moved` });
  slow.release();
  expect((await api.ended(blocked)).error.message).toMatch(/^Can't write result\.json: /);
  expect((await api.ended(gone)).error.message).toMatch(/gone\.mp3 \(HTTP 404\)/);
  expect((await api.ended(huge)).error.code).toBe('limit');
  expect((await api.ended(good)).state).toBe('done');

  const webhookOf = ({ id }) => expect.poll(async () => (await api.get(`/${id}`)).webhook);
  await webhookOf(gone).toMatchObject({
    state: 'failed',
    attempts: 1,
    error: { message: expect.stringContaining('HTTP 410') },
  });
  await webhookOf(good).toSatisfy(({ state, attempts }) => state === 'pending' && attempts > 1);
  expect(hook.requests).not.toContain('/elsewhere');
});

test('by default no URL or webhook leads to a private address, and no request names a file', async () => {
  const [folder, local] = [scratchFolder(), await serve((_, response) => response.end())];
  const api = await startApi(folder);
  for (const url of [local.url, `http://localhost:${local.port}`]) {
    expect((await api.post({ url })).error.code).toBe('private-address');
    expect((await api.upload({ file: ['a.vtt', 'x'] }, `?webhook=${url}`)).error.code).toBe(
      'private-address',
    );
  }
  const file = write(join(scratchFolder(), 'a.vtt'), tinyTranscript());
  for (const body of [{}, { url: file }, { url: `file://${file}` }, { url: local.url, transcript: file }])
    expect((await api.post(body)).error.code).toBe('usage');

  // A name may resolve another way by the time that the job ends.
  const deliveries = [];
  const webhooks = new Webhooks(Buffer.alloc(24).toString('base64'), true);
  await webhooks.deliver(
    local.url,
    { id: 'a' },
    async (one) => deliveries.push(one),
    new AbortController().signal,
  );
  expect(deliveries).toMatchObject([
    { state: 'failed', error: { message: expect.stringContaining('private') } },
  ]);
  expect([local.requests, jobFolders(folder)]).toEqual([[], []]);
});

test('a job is deleted when its time is up, and its folder serves one server', async () => {
  const folder = scratchFolder();
  const api = await startApi(folder, '--keep', '1s');
  const job = await api.upload({ file: ['a.vtt', 'WEBVTT'] });
  expect(job.name).toBe('a.vtt');
  await expect.poll(() => jobFolders(folder)).toEqual([]);
  expect((await api.call(`/${job.id}`)).status).toBe(404);
  const rival = await segue(['serve', '--port', '0', '--data-dir', folder]);
  expect([rival.code, rival.stderr]).toEqual([1, expect.stringContaining('Another server keeps its jobs')]);
});

test("a version 1 job opens, a newer one's files stay, and half an upload is swept up", async () => {
  const folder = scratchFolder();
  cpSync(join(root, 'test/stored/fixtures/served-1'), folder, { recursive: true });
  const [stored] = jobFolders(folder);
  const newer = write(join(folder, `job-${crypto.randomUUID()}`, 'job.json'), '{"version":2}');
  const half = write(join(folder, `job-${crypto.randomUUID()}`, 'input/file/a.mp3'), 'ID3');
  const api = await startApi(folder);
  const { jobs } = await api.get('');
  expect(jobs).toMatchObject([{ id: stored.slice('job-'.length), name: 'garden.vtt', state: 'done' }]);
  expect((await api.get(`/${jobs[0].id}/chapters`)).chapters).toHaveLength(2);
  expect(await (await api.call(`/${jobs[0].id}/transcript`)).text()).toContain('Compost feeds');
  expect([existsSync(newer), existsSync(half)]).toEqual([true, false]);
});

describe.skipIf(missing('redis-server'))('with Redis', () => {
  test('kill -9 with 30 jobs waiting loses none: workers carry on, and every webhook arrives', async () => {
    const { folder, url, startWorker } = await cluster();
    const flags = [join(folder, 'jobs'), '--redis', url, '--allow-private'];
    const files = await serve(({ url }, response) => response.end(tinyTranscript(Number(/\d+/.exec(url)))));
    const hook = await receiver();
    const before = await startApi(...flags);
    const ids = [];
    for (let number = 0; number < 30; number++)
      ids.push((await before.post({ url: `${files.url}/${number}.vtt`, ...QUICK, webhook: hook.url })).id);
    expect((await before.get('?state=queued')).jobs).toHaveLength(30);
    await before.stop('SIGKILL');

    const worker = startWorker();
    await until(() => worker.output.includes('/9.vtt: made'));
    const after = await startApi(...flags);
    await until(() => idsHeardBy(hook).size === 30);
    for (const [number, id] of ids.entries())
      expect((await after.get(`/${id}/result`)).duration).toBe(350 + number);
    expect(files.requests).toHaveLength(30);

    const upload = await after.upload({ file: ['a.vtt', 'WEBVTT'] });
    expect((await after.ended(upload)).error.message).toMatch(/^a\.vtt /);
  });

  test('a worker reports progress, and is cancelled by DELETE but not by stopping the server', async () => {
    const { folder, url, startWorker } = await cluster();
    const flags = [join(folder, 'jobs'), '--redis', url, '--allow-private'];
    const [slow, worker, before] = [await slowEpisode(), startWorker(), await startApi(...flags)];
    const stalled = await serve((_, response) => response.write('WEBVTT'));
    const post = ({ url }) => before.post({ url, ...QUICK });
    const jobs = [await post(stalled), await post(slow), await post(slow)];
    await expect
      .poll(() => before.get(`/${jobs[0].id}`))
      .toMatchObject({ state: 'running', progress: { stage: 'download' } });
    for (const { id } of [jobs[1], jobs[0]]) expect((await before.remove(id)).state).toBe('cancelled');
    await until(() => worker.output.includes('cancelled') && slow.requests.length === 1);
    expect(await before.stop()).toBe(0);

    const after = await startApi(...flags);
    slow.release();
    expect((await after.ended(jobs[2])).state).toBe('done');
    expect(slow.requests).toHaveLength(1);
  });
});
