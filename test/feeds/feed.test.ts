import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseRssFeed } from 'feedsmith';
import { describe, expect, test } from 'vitest';
import { addChapters } from '../../src/feeds/copy.ts';
import { parseFeed } from '../../src/feeds/feed.ts';
import { stemsIn } from '../../src/feeds/names.ts';
import { feedPages } from '../../src/feeds/open.ts';
import { AddressGuard } from '../../src/net/address-guard.ts';
import { scratchFolder } from '../support/cli.ts';
import { rss } from './support.ts';

const origin = { name: 'feed.xml', url: 'http://feed.test/show/feed.xml', publicOnly: false };
const audio = '<enclosure url=" a.mp3?x=1&amp;y=2 " type="audio/mpeg" length="5"/>';
const episodeOf = (inside: string, attributes?: string) =>
  parseFeed(rss([audio + inside], attributes), origin).items[0].episode;

describe('reading', () => {
  test('takes playable items, newest first', () => {
    const items = [
      `<title>Old</title><pubDate>Mon, 01 Jan 2024 10:00:00 GMT</pubDate>${audio}`,
      '<title>A post</title><enclosure url="cover.jpg" type="image/jpeg"/>',
      '<title><![CDATA[R&D]]></title><pubDate>1 Feb 2024 10:00 +0100</pubDate><media:content medium="audio" url="/b.mp3"/>',
    ];
    expect(parseFeed(rss(items), origin).items.map(({ title, episode }) => [title, episode.url])).toEqual([
      ['R&D', 'http://feed.test/b.mp3'],
      ['Old', 'http://feed.test/show/a.mp3?x=1&y=2'],
    ]);
  });

  test('keeps an item with an unreadable date in its place', () => {
    const dates = ['Mi, 3 Mai 2024 9 Uhr', '2 May 2024', '1 May 2024'];
    const items = dates.map((date, index) => `<title>${index}</title><pubDate>${date}</pubDate>${audio}`);
    expect(parseFeed(rss(items), origin).items.map(({ title }) => title)).toEqual(['0', '1', '2']);
  });

  test('finds tags by their namespace, and prefers timed transcripts in the feed’s language', () => {
    const tags = `<p:transcript url="t.html" type="text/html"/><p:transcript url="t.vtt" type="text/vtt"/>
      <p:transcript url="de.vtt" type="text/vtt" language="de"/><p:chapters url="c.json"/>
      <s:chapters><s:chapter start="0" title="One"/><s:chapter start="1:30.5" title="A &amp; B"/></s:chapters>`;
    const prefixes =
      'xmlns:p="https://podcastindex.org/namespace/1.0" xmlns:s="http://podlove.org/simple-chapters"';
    expect(episodeOf(tags, prefixes)).toMatchObject({
      transcripts: ['http://feed.test/show/t.vtt', 'http://feed.test/show/t.html'],
      published: {
        url: 'http://feed.test/show/c.json',
        list: { chapters: [{ start: 0 }, { start: 90.5, title: 'A & B' }] },
      },
    });
  });

  test('finds timestamps in show notes', () => {
    const notes =
      '<description>&lt;p>Hello&lt;/p>&lt;p>00:00 Intro&lt;br>05:10 Bees&lt;br>12:00 Mail&lt;/p></description>';
    expect(episodeOf(notes).published?.list?.chapters.map(({ title }) => title)).toEqual([
      'Intro',
      'Bees',
      'Mail',
    ]);
  });

  test('holds a public feed’s links to public addresses', async () => {
    const guard = new AddressGuard(false, async () => [{ address: '93.184.215.14', family: 4 }]);
    await guard.admit('feed.test');
    expect(
      parseFeed(rss([audio]), { ...origin, publicOnly: guard.publicOnly }).items[0].episode.publicOnly,
    ).toBe(true);
  });

  test('decodes the declared encoding, and declares the new one', async () => {
    const text = (encoding, title) =>
      `<?xml version="1.0" encoding="${encoding}"?><rss><channel><title>${title}</title></channel></rss>`;
    const path = join(scratchFolder(), 'feed.xml');
    writeFileSync(path, text('ISO-8859-2', '\xa3\xf3d\xbc'), 'latin1');
    expect(addChapters((await feedPages(path, {}).next()).value, [])).toBe(text('UTF-8', 'Łódź'));
  });

  test.each([
    ['<html><body>A show</body></html>', /not an RSS feed/],
    [rss(['<b/>'.repeat(2e6)]), /over 2 million tags/],
    [rss([audio, audio]).slice(0, -40), /ends before/],
  ])('refuses what is no whole feed (%#)', (text, message) => {
    expect(() => parseFeed(text, origin)).toThrow(message);
  });

  test('names files safely, and apart even where guids repeat', async () => {
    const items = ['a', 'b'].map(
      (name) => `<title>../../Été\\x</title><guid>../..</guid><enclosure url="${name}.mp3"/>`,
    );
    const stems = parseFeed(rss(items), origin).items.map(await stemsIn(scratchFolder()));
    expect(stems).toEqual([expect.stringMatching(/^ete-x-\w{10}$/), expect.stringMatching(/^ete-x-\w{10}$/)]);
    expect(stems[0]).not.toBe(stems[1]);
  });
});

describe('the copy', () => {
  const titles = ['Über uns', 'R&D <live> "]]>" $&'];
  const list = { chapters: titles.map((title, index) => ({ start: index * 61.5, title })) };
  const copyOf = (text: string) => {
    const feed = parseFeed(text, origin);
    return addChapters(
      feed,
      feed.items.map((item) => ({ item, list, url: 'http://feed.test/c.json?a&b' })),
    );
  };

  test('puts no generated chapters beside a publisher’s link', () => {
    const text = rss([`${audio}<podcast:chapters url="own.json"/>`]);
    const feed = parseFeed(text, origin);
    expect(addChapters(feed, [{ item: feed.items[0], list: { ...list, generated: true } }])).toBe(text);
  });

  test.each([
    ['a self-closed tag', audio],
    ['CDATA', `${audio}<description><![CDATA[</item> <b>]]></description ><!-- </item> -->`],
    ['an empty tag', `${audio}<x:odd xmlns:x="urn:x" a='>'></x:odd>`],
  ])('adds both tags after %s, as another reader sees, and changes nothing else', (_, inside) => {
    const text = rss([inside], '');
    const copy = copyOf(text);
    const [item] = parseRssFeed(copy).items!;
    expect(item.podcast?.chapters).toEqual({
      url: 'http://feed.test/c.json?a&b',
      type: 'application/json+chapters',
    });
    expect(item.psc?.chapters?.map(({ title }) => title)).toEqual(titles);
    expect(copy.replace(/ xmlns:podcast="[^"]*"|\s*<podcast:chapters.*<\/psc:chapters>/gs, '')).toBe(text);
    expect(copyOf(copy)).toBe(copy);
  });
});
