import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Runtime } from '../../src/nn/runtime.ts';
import { breakOff, serve, start, until } from '../jobs/support.ts';
import { scratchFolder } from '../support/cli.ts';

const CONFIG = JSON.stringify({ padding: 'x'.repeat(200_000) });
const COMMIT = 'c0'.repeat(20);

function whole(response, first = 0, text = CONFIG) {
  const range = { 'content-range': `bytes ${first}-${text.length - 1}/${text.length}` };
  response.writeHead(first ? 206 : 200, range).end(text.slice(first));
}
const stalls = (response) =>
  response.writeHead(200, { 'content-length': CONFIG.length }).write(CONFIG.slice(0, 1000));

function useHub(url) {
  vi.stubEnv('HF_ENDPOINT', `${url}/`);
  vi.stubEnv('HF_TOKEN', 'hf_secret\n');
  vi.stubEnv('no_proxy', '127.0.0.1');
  onTestFinished(() => void vi.unstubAllEnvs());
  const cacheFolder = scratchFolder();
  const runtime = new Runtime({ cacheFolder });
  const folder = join(runtime.store.folder, 'maker/model');
  const get = (task = {}) => runtime.file('maker/model', 'config.json', task);
  return { runtime, cacheFolder, folder, get };
}

/** A hub on loopback. Like the real one, it redirects to a store that names no version, which gives these answers in turn. */
async function hub(...answers) {
  const offsets = [];
  const tokens = { hub: new Set(), store: new Set() };
  const release = { commit: COMMIT, text: CONFIG };
  const store = await serve(({ headers }, response) => {
    tokens.store.add(headers.authorization);
    offsets.push(Number(/\d+/.exec(headers.range ?? '0')));
    (answers.shift() ?? whole)(response, offsets.at(-1), release.text);
  });
  const { url, port, requests } = await serve(({ headers }, response) => {
    tokens.hub.add(headers.authorization);
    const sum = `"${createHash('sha256').update(release.text).digest('hex')}"`;
    response
      .writeHead(302, { location: store.url, 'x-repo-commit': release.commit, 'x-linked-etag': sum })
      .end();
  });
  return { ...useHub(url), port, requests, offsets, tokens, release };
}

const partIn = (folder) => join(folder, `config.json.${COMMIT}.part`);
const hasBegun = (folder) => until(() => statSync(partIn(folder), { throwIfNoEntry: false })?.size);

test('a file is downloaded once, with progress, and only the hub sees the token', async () => {
  const { get, requests, tokens } = await hub();
  const onProgress = vi.fn();
  await get({ onProgress });
  expect(readFileSync(await get(), 'utf8')).toBe(CONFIG);
  expect(requests).toEqual(['main', COMMIT].map((name) => `/maker/model/resolve/${name}/config.json`));
  expect(onProgress.mock.lastCall[0]).toMatchObject({
    subject: 'maker/model/config.json',
    done: CONFIG.length,
  });
  expect(tokens).toEqual({ hub: new Set(['Bearer hf_secret']), store: new Set([undefined]) });
});

test('a plain file server will do for a hub', async () => {
  const { get } = useHub((await serve((_, response) => response.end(CONFIG))).url);
  expect(readFileSync(await get(), 'utf8')).toBe(CONFIG);
});

test('a download that breaks off goes on from there', async () => {
  const { get, folder, offsets } = await hub((response) => {
    stalls(response);
    void breakOff(response, partIn(folder), 1000);
  });
  expect(readFileSync(await get(), 'utf8')).toBe(CONFIG);
  expect(offsets).toEqual([0, 1000]);
});

test('a download waits for another process’s, and takes over when that is killed', async () => {
  const { get, cacheFolder, folder, offsets } = await hub(stalls);
  const other = start(process.execPath, [
    '--input-type=module',
    '--eval',
    `import { Runtime } from '${new URL('../../dist/nn/runtime.js', import.meta.url)}';
    await new Runtime({ cacheFolder: process.argv[1] }).file('maker/model', 'config.json', {});`,
    cacheFolder,
  ]);
  await hasBegun(folder);
  const onProgress = vi.fn().mockImplementationOnce(() => other.signal('SIGKILL'));
  expect(readFileSync(await get({ onProgress }), 'utf8')).toBe(CONFIG);
  expect(onProgress.mock.calls[0][0].done).toBe(1000);
  expect(offsets).toEqual([0, 1000]);
});

test('two callers at once share one download', async () => {
  const { get, offsets } = await hub();
  await Promise.all([get(), get()]);
  expect(offsets).toEqual([0]);
});

test('a stopped download is not joined to a newer revision', async () => {
  const { get, folder, release } = await hub(stalls);
  const stop = new AbortController();
  void hasBegun(folder).then(() => stop.abort('enough'));
  await expect(get({ signal: stop.signal })).rejects.toBe('enough');
  Object.assign(release, { commit: 'd1'.repeat(20), text: CONFIG.replaceAll('x', 'y') });
  expect(readFileSync(await get(), 'utf8')).toBe(release.text);
  expect(existsSync(partIn(folder))).toBe(false);
});

test('a file that fails its checksum is not kept', async () => {
  const { get } = await hub((response) => response.end(CONFIG.slice(0, 1000)));
  await expect(get()).rejects.toThrow('maker/model/config.json arrived damaged');
  expect(readFileSync(await get(), 'utf8')).toBe(CONFIG);
});

test.each([
  [401, {}, /HTTP 401.*model's name/],
  [401, { 'x-error-code': 'GatedRepo' }, /terms/],
  [401, { 'x-error-message': 'Invalid credentials in Authorization header' }, /unset HF_TOKEN/],
  [404, { 'x-error-code': 'EntryNotFound' }, /config.json.*has this file/],
  [429, { ratelimit: '"resolvers";r=0;t=3600' }, /later/],
])('a refusal with %i %o gets its own advice, and leaves nothing', async (status, headers, message) => {
  const { url, requests } = await serve((_, response) => response.writeHead(status, headers).end());
  const { get, folder } = useHub(url);
  await expect(get()).rejects.toMatchObject({ code: 'network', message: expect.stringMatching(message) });
  expect([requests.length, existsSync(folder)]).toEqual([1, false]);
});

test('a cache that takes no writes says how to move it', async () => {
  const { get, runtime } = await hub();
  writeFileSync(runtime.store.folder, '');
  await expect(get()).rejects.toThrow(/Can't keep models in .*SEGUE_CACHE_DIR/);
});

test('HF_HUB_OFFLINE keeps it from asking', async () => {
  const { get, requests } = await hub();
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  await expect(get()).rejects.toThrow(/HF_HUB_OFFLINE/);
  expect(requests).toEqual([]);
});

test('the proxy that the environment names is used', async () => {
  const { get, port } = await hub();
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  vi.stubEnv('HF_ENDPOINT', `http://localhost:${port}`);
  vi.stubEnv('http_proxy', `http://127.0.0.1:${proxy.address().port}`);
  expect(readFileSync(await get(), 'utf8')).toBe(CONFIG);
  expect(tunnels).toEqual([`localhost:${port}`, `localhost:${port}`]);
});

test('a file too large to load is refused before its download', async () => {
  const { runtime } = await hub((response) =>
    response.writeHead(200, { 'content-length': 9e9 }).flushHeaders(),
  );
  await expect(runtime.weights('maker/model', {})).rejects.toMatchObject({ code: 'limit' });
});

test('a damaged download is fetched again, but a user’s own file is kept', async () => {
  const { runtime, get, folder } = await hub();
  writeFileSync(await get(), '{"cut');
  await expect(runtime.json(folder, 'config.json', {})).rejects.toMatchObject({ code: 'model' });
  expect(readFileSync(await get(), 'utf8')).toBe('{"cut');
  expect(await runtime.json('maker/model', 'config.json', {})).toEqual(JSON.parse(CONFIG));
});
