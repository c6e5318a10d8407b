import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Job, Result } from '../../src/server/schemas.ts';
import { example } from '../support/audio.ts';
import { segue } from '../support/cli.ts';
import { formOf, type Served, startSegue } from '../support/server.ts';

const vtt = readFileSync(example('vtt'));
const mp3 = readFileSync(example('mp3'));
const FORM = 'multipart/form-data; boundary=x';
const PART = '--x\r\nContent-Disposition: form-data; name="file"; filename="a.vtt"\r\n\r\n';

describe('segue serve', () => {
  const temporary = mkdtempSync(join(tmpdir(), 'segue-test-'));
  const uploads = () => readdirSync(temporary, { recursive: true }).filter((name) => name.endsWith('input'));
  let server: Served;
  beforeAll(async () => {
    server = await startSegue(['serve', '--max-upload', '5', '--max-queue', '3', '--data-dir', temporary]);
  });
  afterAll(async () => {
    await server.stop();
    rmSync(temporary, { recursive: true });
  });

  const call = (path, options) => fetch(server.origin + path, options);
  const submit = (parts, query = '') => call(`/v1/jobs${query}`, { method: 'POST', body: formOf(parts) });
  const pending = async () => (await (await call('/health')).json()).pending;
  /** Every status that the job reports, to its end. */
  async function follow(response) {
    const events = await (await call(`${response.headers.get('Location')}/events`)).text();
    return [...events.matchAll(/^data: (.*)$/gm)].map(([, data]) => Job.parse(JSON.parse(data)));
  }
  /** An upload whose body is sent by hand, with no stated length unless `headers` has one. */
  function openUpload(headers = {}) {
    const upload = request(`${server.origin}/v1/jobs`, {
      method: 'POST',
      headers: { 'Content-Type': FORM, ...headers },
    });
    upload.on('error', () => {}).write(`${PART}WEBVTT`);
    return upload;
  }

  test('chapters a transcript, in any format, and keeps its awkward name as text', async () => {
    const response = await submit({ file: ['../Über; 节目 <b>.vtt', vtt] }, '?count=2');
    expect(response.status).toBe(202);
    const { id, state, name } = (await follow(response)).at(-1);
    expect([state, name]).toEqual(['done', 'Über; 节目 _b_.vtt']);

    const chapters = await call(`/v1/jobs/${id}/chapters`);
    expect(chapters.headers.get('Content-Disposition')).toContain(
      encodeURIComponent('节目 _b_.chapters.json'),
    );
    expect((await chapters.json()).chapters).toHaveLength(2);
    for (const format of await (await call('/v1/formats')).json()) {
      const answer = await call(`/v1/jobs/${id}/chapters?format=${format.name}`);
      expect([answer.status, answer.headers.get('Content-Type')]).toEqual([
        200,
        `${format.mediaType}; charset=utf-8`,
      ]);
    }
    const result = Result.parse(await (await call(`/v1/jobs/${id}/result`)).json());
    expect(result.scores).toHaveLength(result.sentences.length);
    expect(uploads()).toEqual([]);

    await call(`/v1/jobs/${id}`, { method: 'DELETE' });
    expect((await call(`/v1/jobs/${id}`)).status).toBe(404);
  });

  test('takes audio with its transcript and hints, and reports progress', async () => {
    const parts = {
      file: ['show.mp3', mp3],
      transcript: ['words.vtt', vtt],
      hints: ['notes.txt', 'Jupiter'],
    };
    const events = await follow(await submit(parts, '?count=1'));
    expect(events.at(-1).state).toBe('done');
    const stages = events.map(({ progress }) => progress?.stage);
    const fractions = events.map(({ fraction }) => fraction);
    expect([fractions, fractions.at(-1)]).toEqual([fractions.toSorted((a, b) => a - b), 1]);
    expect(stages).toContain('listen');
    expect(stages).not.toContain('transcribe');
  });

  test('cancels a running job and a waiting one, and removes their files', async () => {
    const jobs = [];
    for (const file of [
      ['show.mp3', mp3],
      ['show.vtt', vtt],
    ])
      jobs.push(await (await submit({ file })).json());
    expect(jobs.map(({ state }) => state)).toEqual(['running', 'queued']);
    expect((await call(`/v1/jobs/${jobs[1].id}/chapters`)).status).toBe(409);
    for (const { id } of jobs.toReversed()) {
      expect((await (await call(`/v1/jobs/${id}`, { method: 'DELETE' })).json()).state).toBe('cancelled');
    }
    expect([uploads(), await pending()]).toEqual([[], 0]);
  });

  test("fails a damaged file with a message that names it, and not the server's copy", async () => {
    const { id, state, error } = (await follow(await submit({ file: ['broken.mp3', 'no audio'] }))).at(-1);
    expect([state, error.code]).toEqual(['failed', 'input']);
    expect(error.message).toContain('broken.mp3');
    expect(error.message).not.toContain(temporary);
    expect((await call(`/v1/jobs/${id}/chapters`)).status).toBe(422);
  });

  test.each([
    ['a wrong option', '?detail=lots', formOf({ file: ['a.vtt', vtt] }), 400, /detail/],
    ['an unknown option', '?chapters=3', formOf({ file: ['a.vtt', vtt] }), 400, /chapters/],
    ['options that clash', '?count=3&detail=fine', formOf({ file: ['a.vtt', vtt] }), 400, /not both/],
    ['an unknown language', '?language=xx', formOf({ file: ['a.vtt', vtt] }), 400, /xx/],
    [
      'starts and a count',
      '?count=3',
      formOf({ file: ['a.vtt', vtt], at: ['a.txt', '0:00 A\n1:00 B'] }),
      400,
      /not both/,
    ],
    ['an unknown part', '', formOf({ file: ['a.vtt', vtt], audio: ['a.mp3', mp3] }), 400, /"audio"/],
    ['no file', '', formOf({ hints: ['a.txt', 'x'] }), 400, /no part named "file"/],
    ['a form that is cut short', '', new Blob([`${PART}WEBVTT`], { type: FORM }), 400, /cut short/],
    ['a bare body', '', vtt, 415, /curl -F/],
  ])('refuses %s, and keeps nothing', async (_, query, body, status, message) => {
    const response = await call(`/v1/jobs${query}`, { method: 'POST', body });
    expect([response.status, (await response.json()).error.message]).toEqual([
      status,
      expect.stringMatching(message),
    ]);
    expect([uploads(), await pending()]).toEqual([[], 0]);
  });

  test.each([`${FORM}; charset=UTF-8`, 'multipart/form-data;charset=UTF-8;boundary=x'])(
    'takes a form that is sent as %s',
    async (type) => {
      const body = `${PART}${vtt}\r\n--x--\r\n`;
      const response = await call('/v1/jobs', { method: 'POST', body, headers: { 'Content-Type': type } });
      expect([response.status, (await response.json()).name]).toEqual([202, 'a.vtt']);
      await call(response.headers.get('Location'), { method: 'DELETE' });
    },
  );

  test('refuses more starts than an episode can have', async () => {
    const at = JSON.stringify(Array.from({ length: 10_001 }, (_, start) => ({ start, title: 'A' })));
    const response = await submit({ file: ['a.vtt', vtt], at: ['at.json', at] });
    expect([response.status, (await response.json()).error.message]).toEqual([
      413,
      expect.stringContaining('10000'),
    ]);
  });

  test('refuses a webhook that it could not sign', async () => {
    const response = await submit({ file: ['a.vtt', vtt] }, `?webhook=${server.origin}`);
    expect((await response.json()).error.message).toContain('SEGUE_WEBHOOK_SECRET');
  });

  // Nothing is sent past the limit: a client that is still writing may find the line closed before it reads the answer.
  test.each([
    ['of stated length at once', { 'Content-Length': 6e6 }, 0],
    ['of unstated length at the limit', {}, 5e6],
  ])('stops too large an upload %s', async (_, headers, bytes) => {
    const upload = openUpload(headers);
    upload.write(Buffer.alloc(bytes));
    const [response] = await once(upload, 'response');
    expect([response.statusCode, await text(response)]).toEqual([413, expect.stringContaining('5 MB')]);
    upload.destroy();
    expect([uploads(), await pending()]).toEqual([[], 0]);
  });

  test('answers 429 while the queue is full, and frees the places of uploads that break off', async () => {
    const stalled = [openUpload(), openUpload(), openUpload()];
    await expect.poll(pending).toBe(3);
    const refused = await submit({ file: ['a.vtt', vtt] });
    expect([refused.status, refused.headers.get('Retry-After')]).toEqual([429, '5']);
    for (const upload of stalled) upload.destroy();
    await expect.poll(pending).toBe(0);
    expect(uploads()).toEqual([]);
  });

  test('converts chapters, with the rules that they break', async () => {
    const convert = (body) =>
      call('/v1/convert?format=youtube', {
        method: 'POST',
        body,
        headers: { 'Content-Type': 'application/json' },
      });
    const answer = await (await convert(JSON.stringify({ chapters: [{ start: 0, title: '=1+1' }] }))).json();
    expect(answer).toMatchObject({ text: '00:00 =1+1\n', warnings: [{ code: 'platform-rule' }] });
    expect((await (await convert('{"chapters":[{"start":-1}]}')).json()).error.message).toContain(
      'chapters.0.start',
    );
    expect((await convert('{')).status).toBe(400);
  });

  test('describes its routes, and has none of the editor', async () => {
    const { openapi, paths } = await (await call('/openapi.json')).json();
    expect(openapi).toBe('3.1.0');
    expect(paths['/v1/jobs'].post.parameters.map(({ name }) => name)).toContain('minLength');
    expect(Object.keys(paths).join()).not.toContain('episodes');
    expect((await call('/')).status).toBe(404);
  });

  test.each([
    [{ Host: 'example.com' }, 403],
    [{ Host: 'localhost.example.com' }, 403],
    [{ Origin: 'https://example.com' }, 403],
    [{ Origin: 'http://127.0.0.1:1' }, 403],
    [{ Origin: 'null' }, 403],
    [{ 'Sec-Fetch-Site': 'cross-site' }, 403],
    [{ Host: 'localhost:4770', Origin: 'http://localhost:4770' }, 200],
  ])('answers %o with %i', async (headers, status) => {
    const response = await new Promise((resolve) =>
      request(`${server.origin}/v1/formats`, { headers }, resolve).end(),
    );
    expect(response.resume().statusCode).toBe(status);
  });

  test('says so when its port is taken', async () => {
    const { code, stderr } = await segue(['serve', '--port', new URL(server.origin).port]);
    expect([code, stderr]).toEqual([1, expect.stringContaining('another program has that port')]);
  });
});

test('an address beyond loopback needs a token', async () => {
  const { code, stderr } = await segue(['serve', '--host', '0.0.0.0'], { env: { SEGUE_TOKEN: '' } });
  expect([code, stderr]).toEqual([2, expect.stringContaining('SEGUE_TOKEN')]);
});

test('a token guards all but /health, and the printed address trades it for a cookie', async () => {
  const server = await startSegue(['review', example('vtt')], { env: { SEGUE_TOKEN: 'open sesame' } });
  onTestFinished(() => server.stop());
  const status = async (path, headers) => (await fetch(server.origin + path, { headers })).status;
  expect(await status('/health')).toBe(200);
  expect(await status('/v1/episodes')).toBe(401);
  expect(await status('/?token=wrong')).toBe(401);
  expect(await status('/v1/episodes', { Authorization: 'Bearer open' })).toBe(401);
  expect(await status('/v1/episodes', { Authorization: 'Bearer open sesame' })).toBe(200);

  const { headers } = await fetch(server.address, { redirect: 'manual' });
  expect(headers.get('Location')).toMatch(/^\.\/\?episode=\w+$/);
  expect(await status('/', { Cookie: headers.get('Set-Cookie').split(';')[0] })).toBe(200);
  expect(await server.stop()).toBe(0);
});
