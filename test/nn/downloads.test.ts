import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Graph } from '../../src/nn/graph.ts';
import { Runtime } from '../../src/nn/runtime.ts';
import { scratchFolder } from '../support/cli.ts';

const CONFIG = JSON.stringify({ padding: 'x'.repeat(200_000) });
const whole = (response) => response.end(CONFIG);
const half = (response, then = () => {}) =>
  response.writeHead(200, { 'content-length': CONFIG.length }).write(CONFIG.slice(0, 1000), then);

/** A hub on loopback that gives these answers in turn. */
async function hub(...answers) {
  const requests = [];
  const server = createServer((request, response) => answers[requests.push(request.url) - 1](response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${server.address().port}`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });
  const runtime = new Runtime({ cacheFolder: scratchFolder() });
  const folder = join(runtime.modelsFolder, 'maker/model');
  return { runtime, requests, folder, get: (task = {}) => runtime.file('maker/model', 'config.json', task) };
}

test('a file is downloaded once, with progress', async () => {
  const { get, requests } = await hub(whole);
  const onProgress = vi.fn();
  await get({ onProgress });
  expect(readFileSync(await get(), 'utf8')).toBe(CONFIG);
  expect(requests).toEqual(['/maker/model/resolve/main/config.json']);
  expect(onProgress.mock.lastCall[0]).toMatchObject({ stage: 'download', done: CONFIG.length });
});

test.each([
  ['is refused', (response) => response.writeHead(404).end('Not found')],
  ['breaks off', (response) => half(response, () => response.destroy())],
])('a download that %s leaves nothing, and works next time', async (_, failure) => {
  const { get, folder } = await hub(failure, whole);
  await expect(get()).rejects.toMatchObject({
    code: 'network',
    message: expect.stringContaining('maker/model'),
  });
  expect(readdirSync(folder)).toEqual([]);
  expect(readFileSync(await get(), 'utf8')).toBe(CONFIG);
});

test('a stopped download leaves nothing', async () => {
  const { get, folder } = await hub(half);
  const stop = new AbortController();
  await expect(get({ signal: stop.signal, onProgress: () => stop.abort('enough') })).rejects.toBe('enough');
  expect(readdirSync(folder)).toEqual([]);
});

test('two callers at once share one download', async () => {
  const { get, requests } = await hub(whole, whole);
  await Promise.all([get(), get()]);
  expect(requests).toHaveLength(1);
});

test('two downloads at once leave one whole file, and clear a killed one’s draft and claim', async () => {
  const { get, folder } = await hub(whole, whole);
  mkdirSync(folder, { recursive: true });
  for (const name of ['.segue-0abc.tmp', 'config.json.claim']) {
    writeFileSync(join(folder, name), 'half');
    utimesSync(join(folder, name), 0, 0);
  }
  const [path] = await Promise.all([get(), get()]);
  expect(readdirSync(folder)).toEqual(['config.json']);
  expect(readFileSync(path, 'utf8')).toBe(CONFIG);
});

test('a damaged download is fetched again, but a user’s own file is kept', async () => {
  const { runtime, get, folder } = await hub(whole, whole);
  writeFileSync(await get(), '{"cut');
  await expect(runtime.json(folder, 'config.json', {})).rejects.toMatchObject({ code: 'model' });
  expect(readFileSync(await get(), 'utf8')).toBe('{"cut');
  expect(await runtime.json('maker/model', 'config.json', {})).toEqual(JSON.parse(CONFIG));
});

test('a prepared graph is built once, and again if it is damaged', async () => {
  const runtime = new Runtime({ cacheFolder: scratchFolder() });
  const build = vi.fn(async () => {
    const graph = new Graph();
    graph.output('y', graph.op('Add', [1, 2]));
    return graph;
  });
  const run = async () => (await (await runtime.prepare('maker/model', 'sum', build)).run({})).y.data[0];
  expect([await run(), await run(), build.mock.calls.length]).toEqual([3, 3, 1]);
  const folder = join(runtime.modelsFolder, 'prepared');
  writeFileSync(join(folder, readdirSync(folder)[0]), 'rubbish');
  expect([await run(), build.mock.calls.length]).toEqual([3, 2]);
});
