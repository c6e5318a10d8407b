import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseRssFeed } from 'feedsmith';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findEpisodes } from '../../src/files/episodes.ts';
import { RemoteSource } from '../../src/jobs/remote-source.ts';
import { embedChapters } from '../../src/media/embed.ts';
import type { Segue } from '../../src/pipeline/segue.ts';
import { recordIn, resultsIn, serve, write } from '../jobs/support.ts';
import { root, scratchFolder, segue } from '../support/cli.ts';
import { rss } from './support.ts';

const example = (name: string) => join(root, 'examples', name);
const item = (day: number, title: string, file: string, extra = '') =>
  `<title>${title}</title><guid>${day}</guid><pubDate>${day} Jan 2025 12:00 GMT</pubDate>
      <enclosure url="${file}" type="audio/mpeg"/>${extra}`;
const transcript = '<podcast:transcript url="show.vtt" type="text/vtt"/>';

async function host(items: string[]) {
  const folder = scratchFolder();
  const output = join(folder, 'tagged.mp3');
  const chapters = [0, 100].map((start) => ({ start, title: `Tagged ${start}` }));
  await embedChapters(example('show.mp3'), { chapters }, { output });
  const files: Record<string, string | Buffer> = {
    '/feed.xml': rss(items),
    '/show.mp3': readFileSync(example('show.mp3')),
    '/tagged.mp3': readFileSync(output),
    '/show.vtt': readFileSync(example('show.vtt')),
    '/own.json':
      '{"version":"1.2.0","chapters":[{"startTime":0,"title":"Own"},{"startTime":50,"title":"Too"}]}',
  };
  const server = await serve(({ url }, response) =>
    response.writeHead(files[url!] ? 200 : 404).end(files[url!]),
  );
  const out = join(folder, 'out');
  const flags = ['--out-dir', out, '--threads', '1'];
  return {
    ...server,
    files,
    out,
    run: (...more: string[]) => segue(['feed', `${server.url}/feed.xml`, ...flags, ...more]),
  };
}

test('keeps what the publisher has, makes the rest, and does neither twice', async () => {
  const { url, files, out, requests, run } = await host([
    item(1, 'Gone', 'gone.mp3'),
    item(2, 'Tagged', 'tagged.mp3'),
    item(3, 'Noted', 'unneeded.mp3', '<description>00:00 Hello\n02:00 Bees\n04:00 Bye</description>'),
    item(4, 'Linked', 'unneeded.mp3', '<podcast:chapters url="own.json" type="application/json+chapters"/>'),
    item(5, 'Bare', 'show.mp3', transcript),
  ]);
  const copy = () => parseRssFeed(readFileSync(join(out, 'feed.xml'), 'utf8')).items!;

  expect((await run('--latest', '4')).code).toBe(0);
  expect(requests.sort()).toEqual(['/feed.xml', '/own.json', '/show.mp3', '/show.vtt', '/tagged.mp3']);
  expect(recordIn(out)[0]).toMatchObject({ status: 'made', warnings: [] });
  const bare = Object.keys(resultsIn(out)).at(-1)!;
  expect(copy().map(({ psc }) => psc?.chapters?.[1].title)).toEqual([
    undefined,
    'Tagged 100',
    'Bees',
    'Too',
    expect.any(String),
  ]);
  expect(
    copy()
      .slice(3)
      .map(({ podcast }) => podcast?.chapters?.url),
  ).toEqual(['own.json', `${url}/${bare}`]);

  requests.length = 0;
  write(join(out, bare), resultsIn(out)[bare].replace(/"title": ".*"/, '"title": "Edited"'));
  files['/feed.xml'] = String(files['/feed.xml']).replace('Bare', 'Retitled');
  const second = await run('--all', '--base-url', 'http://cdn.test/chapters');
  expect(second).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/gone\.mp3 \(HTTP 404\).*\n3 unchanged, 1 kept, 1 failed/),
  });
  expect(requests.sort()).toEqual(['/feed.xml', '/gone.mp3', '/own.json']);
  expect(copy()[4].podcast?.chapters?.url).toBe(`http://cdn.test/chapters/${bare}`);
  expect(copy()[4].psc?.chapters?.[0].title).toBe('Edited');
});

test('passes over a transcript that is missing, or whose timeline doesn’t fit', async () => {
  const { url } = await host([]);
  const warnings: string[] = [];
  const episode = { url: `${url}/show.mp3`, transcripts: [`${url}/gone.vtt`, `${url}/show.vtt`] };
  const source = new RemoteSource(episode, { onWarning: ({ message }) => warnings.push(message) });
  const recogniser = {
    chapters: async (media: string, { transcript = '' }) => ({
      warnings: transcript ? [{ code: 'timeline-mismatch', message: `${media} has 30 s more.` }] : [],
    }),
  };
  expect(await source.chapters(recogniser as unknown as Segue, {})).toEqual({ warnings: [] });
  await source.dispose();
  expect(warnings).toEqual([
    expect.stringContaining('HTTP 404'),
    expect.stringContaining(`${url}/show.vtt has another timeline`),
  ]);
});

test('doesn’t pass over the publisher’s chapters for want of a disk', async () => {
  const { url } = await host([]);
  vi.stubEnv('TMPDIR', write(join(scratchFolder(), 'file'), ''));
  onTestFinished(() => void vi.unstubAllEnvs());
  const episode = { url: `${url}/show.mp3`, revision: '1', published: { url: `${url}/own.json` } };
  await expect(new RemoteSource(episode, {}).identify()).rejects.toMatchObject({ code: 'file' });
});

test('a feed file reaches nothing private', async () => {
  const { url, out, requests } = await host([]);
  const links = `<podcast:chapters url="${url}/own.json"/>`;
  const feed = write(
    join(scratchFolder(), 'feed.xml'),
    rss([item(1, 'A', `${url}/show.mp3`, links), item(2, 'B', example('show.mp3'))]),
  );
  const { code, stderr } = await segue(['feed', feed, '--out-dir', out, '--threads', '1']);
  expect([code, requests, resultsIn(out)]).toEqual([1, [], {}]);
  expect(stderr).toMatch(
    /Failed:.*no http or https address.*127\.0\.0\.1 is a private address.*--allow-private/s,
  );
});

test('a feed file that doesn’t say where it is served gets chapters, and no link that apps can’t follow', async () => {
  const { url, out } = await host([]);
  const feed = write(join(scratchFolder(), 'feed.xml'), rss([item(1, 'A', `${url}/tagged.mp3`)]));
  expect((await segue(['feed', feed, '--out-dir', out, '--allow-private'])).code).toBe(0);
  const [{ podcast, psc }] = parseRssFeed(readFileSync(join(out, 'feed.xml'), 'utf8')).items!;
  expect([podcast?.chapters, psc?.chapters?.length]).toEqual([undefined, 2]);
});

test('saves chaptered episodes as a training folder', async () => {
  const { out, requests, run } = await host([
    item(1, 'Tagged', 'tagged.mp3'),
    item(2, 'Linked', 'show.mp3', `${transcript}<podcast:chapters url="own.json"/>`),
    item(3, 'Bare', 'show.mp3'),
  ]);
  expect((await run('--for-training')).stderr).toMatch(/2 of 3 episodes/);
  expect((await findEpisodes(out)).map((episode) => Object.keys(episode).sort().join())).toEqual([
    'chapters,media,stem',
    'chapters,media,stem,transcript',
  ]);
  const names = readdirSync(out);
  requests.length = 0;
  await run('--for-training');
  expect([requests, readdirSync(out)]).toEqual([['/feed.xml'], names]);
});
