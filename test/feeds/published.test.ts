import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseRssFeed } from 'feedsmith';
import { expect, test } from 'vitest';
import { parseFeedDate } from '../../src/feeds/dates.ts';
import { parseFeed } from '../../src/feeds/feed.ts';
import { feedPages } from '../../src/feeds/open.ts';
import { embedChapters } from '../../src/media/embed.ts';
import { serve } from '../jobs/support.ts';
import { example } from '../support/audio.ts';
import { scratchFolder, segue } from '../support/cli.ts';
import { rss } from './support.ts';

const item = (id: number, notes = '00:00 Hello\n02:00 Bye', extra = '') =>
  `<title>Episode ${id}</title><guid>${id}</guid><enclosure url="show.mp3"/><description>${notes}</description>${extra}`;
const page = (id: number, next?: string) =>
  rss([item(id)]).replace('<title>', next ? `<atom:link rel="next" href="${next}"/><title>` : '<title>');

async function host(files: Record<string, string | Buffer>) {
  const server = await serve(({ url }, response) =>
    response.writeHead(files[url] ? 200 : 404).end(files[url]),
  );
  const out = scratchFolder();
  return {
    ...server,
    run: (...flags: string[]) =>
      segue(['feed', `${server.url}/1.xml`, '--out-dir', out, '--threads', '1', ...flags]),
    named: (ending: string) => readdirSync(out).filter((name) => name.endsWith(ending)),
    read: (name: string) => readFileSync(join(out, name)),
  };
}

test.each([
  'Tue, 04 Mar 2025 13:00:00 CET',
  'Tue, 4 Mar 2025 23:00 AEDT',
  'Di, 04 Mär 2025 14:00:00 +0200',
  'Tuesday, 04 March 25 07:00:00 EST',
  '04 Mar 2025 12:00:00',
  '2025-03-04T17:30:00+05:30',
])('reads the date %j', (text) => expect(parseFeedDate(text)).toEqual(new Date('2025-03-04T12:00Z')));

test('judges notes as `convert` does, and by the length of the episode', () => {
  const items = [
    item(1, '8:30 am Breakfast\n11:00 am Walk'),
    item(2, '00:00 Hello\n55:20 Tides\n1:10 Post'),
    item(3, '00:00 Hello\n45:10 Bye', '<itunes:duration>5:00</itunes:duration>'),
    item(4, '00:00 Hello\n1O:20 Tides\n20:00 Bye'),
  ];
  const found = parseFeed(rss(items), { name: 'feed.xml', publicOnly: true }).items.map(
    ({ episode, warnings }) => [
      episode.published.list?.chapters.map(({ start }) => start),
      warnings.map(({ message }) => message).join(),
    ],
  );
  expect(found).toEqual([
    [undefined, ''],
    [[0, 3320, 4200], expect.stringContaining('hours and minutes')],
    [undefined, expect.stringContaining('the episode ends at 05:00')],
    [undefined, expect.stringContaining('1O:20 Tides')],
  ]);
});

test('follows pages as far as it needs to, and not in a circle', async () => {
  const { url, requests, run, named, read } = await host({
    '/1.xml': page(3, '2.xml'),
    '/2.xml': page(2, '3.xml'),
    '/3.xml': page(1, '1.xml'),
  });
  await run('--latest', '1');
  expect(requests).toEqual(['/1.xml']);
  expect((await run('--all')).code).toBe(0);
  expect(named('.chapters.json')).toHaveLength(3);
  expect(String(read('feed.xml'))).toContain(`rel="next" href="${url}/feed-2.xml"`);
  expect(parseRssFeed(String(read('feed-3.xml'))).items[0].psc.chapters).toHaveLength(2);
});

test('a feed file leads only to a file beside it', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, '1.xml'), page(2, '2.xml'));
  writeFileSync(join(folder, '2.xml'), page(1, '../3.xml'));
  const pages = feedPages(join(folder, '1.xml'), {});
  await pages.next();
  expect((await pages.next()).value.items[0].id).toBe('1');
  await expect(pages.next()).rejects.toThrow('neither on the web nor beside it');
});

test('publishes embedded pictures as files', async () => {
  const picture = Buffer.from('\x89PNG\r\n\x1a\n and its pixels', 'latin1');
  const image = `data:image/png;base64,${picture.toString('base64')}`;
  const output = join(scratchFolder(), 'show.mp3');
  await embedChapters(
    example('mp3'),
    { chapters: [0, 100].map((start) => ({ start, title: 'Part', image })) },
    { output },
  );
  const { run, named, read } = await host({
    '/1.xml': rss([item(1, '')]),
    '/show.mp3': readFileSync(output),
  });
  for (const base of ['https://old.example/', 'https://new.example/']) {
    expect((await run('--base-url', base)).code).toBe(0);
    expect(named('.png').map(read)).toEqual([picture]);
    const address = base + named('.png')[0];
    expect(JSON.parse(String(read(named('.chapters.json')[0]))).chapters[1].img).toBe(address);
    expect(parseRssFeed(String(read('feed.xml'))).items[0].psc.chapters[1].image).toBe(address);
  }
});
