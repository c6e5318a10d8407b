import { parseDocument } from 'htmlparser2';
import { parseChapters } from '../chapters/formats.ts';
import { findTimestamps } from '../chapters/timestamps.ts';
import type { ChapterList } from '../core/chapter.ts';
import { SegueError } from '../core/errors.ts';
import type { Warning } from '../core/task.ts';
import { checkPartCount } from '../core/text.ts';
import { parseClock } from '../core/time.ts';
import type { RemoteEpisode } from '../jobs/job.ts';
import { parseFeedDate } from './dates.ts';
import { childrenNamed, NAMESPACES, textOf, type XmlElement } from './xml.ts';

/** An item that has audio or video. */
export interface FeedItem {
  /** Stays the same when the title or the audio's address changes. */
  id: string;
  title: string;
  date?: Date;
  episode: RemoteEpisode;
  /** About its show notes. They matter only if the episode is chaptered from those, or for want of them. */
  warnings: Warning[];
  element: XmlElement;
}

/** An RSS feed. Its elements know their places in `text`, so that a copy can leave all else as it is. */
export interface Feed {
  text: string;
  root: XmlElement;
  /** Where the feed is published, if that is known. */
  url?: string;
  /** The link to the page with older episodes. */
  next?: XmlElement;
  /** Newest first. */
  items: FeedItem[];
}

/** Where a feed came from. */
export interface Origin {
  /** For messages. */
  name: string;
  url?: string;
  publicOnly: boolean;
}

/** Exact times first. The rest have to be aligned with recognised speech. */
const TRANSCRIPT_TYPES = [/vtt/i, /srt|subrip/i, /json/i, /html/i, /plain/i];
const MAX_TRANSCRIPTS = 3;
/** Seconds. A smaller `itunes:duration` is a placeholder, or counts minutes. */
const SHORTEST_EPISODE = 120;
const TAG_OR_CDATA = /<(?:!\[CDATA\[[\s\S]*?(?:\]\]>|$))?/g;

function absolute(link: string | undefined, base?: string): string | undefined {
  const text = link?.trim();
  return text && URL.canParse(text, base) ? new URL(text, base).href : text || undefined;
}

function transcriptsOf(item: XmlElement, feedLanguage: string): (string | undefined)[] {
  const offered = childrenNamed(item, 'podcast:transcript').map(({ attribs }) => attribs);
  const isSpoken = ({ language = feedLanguage }): boolean =>
    language.slice(0, 2).toLowerCase() === feedLanguage.slice(0, 2).toLowerCase();
  // Where some are in the feed's language, the others are translations.
  const spoken = offered.some(isSpoken) ? offered.filter(isSpoken) : offered;
  const ranked = TRANSCRIPT_TYPES.flatMap((pattern) =>
    spoken.filter(({ type, url }) => pattern.test(type || url || '')),
  );
  return [...new Set(ranked)].slice(0, MAX_TRANSCRIPTS).map(({ url }) => url);
}

function podloveChapters(item: XmlElement, text: string): ChapterList | undefined {
  const [element] = childrenNamed(item, 'psc:chapters');
  if (!element) return undefined;
  const [, prefix] = element.name.split(':').reverse();
  const source = text.slice(element.startIndex!, element.endIndex! + 1);
  try {
    return parseChapters(
      `<item xmlns:${prefix ?? 'psc'}="${NAMESPACES.psc[0]}">${source}</item>`,
      'the feed',
    );
  } catch {
    // One item's damaged chapters mustn't stop the feed. They stay in the copy as they are.
    return undefined;
  }
}

/** The notes are often there three times, the later ones cut short, so the first with a list of times decides. */
function notedChapters(item: XmlElement, title: string, warnings: Warning[]): ChapterList | undefined {
  const stated = parseClock(textOf(item, 'itunes:duration')) ?? 0;
  const options = {
    duration: stated >= SHORTEST_EPISODE ? stated : undefined,
    onWarning: (warning: Warning) => warnings.push(warning),
  };
  for (const name of ['content:encoded', 'description', 'itunes:summary']) {
    const chapters = findTimestamps(textOf(item, name), `the notes of "${title}"`, options);
    if (chapters.length > 1) return { chapters };
    if (warnings.length > 0) break;
  }
  return undefined;
}

function readItem(element: XmlElement, text: string, language: string, origin: Origin): FeedItem | undefined {
  const files = [...childrenNamed(element, 'enclosure'), ...childrenNamed(element, 'media:content')];
  const { attribs } =
    files.find(({ name, attribs: { url, type = '', medium = '' } }) => {
      const playable =
        name === 'enclosure' ? !/^(image|text)|pdf/i.test(type) : /^(audio|video)/i.test(type || medium);
      return url?.trim() && playable;
    }) ?? {};
  const url = absolute(attribs?.url, origin.url);
  if (!url) return undefined;
  const title = textOf(element, 'title');
  const warnings: Warning[] = [];
  const episode: RemoteEpisode = {
    url,
    publicOnly: origin.publicOnly,
    // A query often holds a token that differs at every reading of the feed.
    revision: `${url.split('?')[0]} ${attribs?.length ?? attribs?.fileSize}`,
    transcripts: transcriptsOf(element, language).flatMap((link) => absolute(link, origin.url) ?? []),
    published: {
      url: absolute(childrenNamed(element, 'podcast:chapters')[0]?.attribs.url, origin.url),
      list: podloveChapters(element, text) ?? notedChapters(element, title, warnings),
    },
  };
  const id = textOf(element, 'guid') || url;
  return {
    id,
    title,
    date: parseFeedDate(textOf(element, 'pubDate') || textOf(element, 'dc:date')),
    episode,
    warnings,
    element,
  };
}

/** An item whose date can't be read stays beside its neighbour in the feed. */
export function newestFirst(items: FeedItem[]): FeedItem[] {
  let latest = items.find(({ date }) => date)?.date;
  const timed = items.map((item) => {
    latest = item.date ?? latest;
    return { item, time: Number(latest ?? 0) };
  });
  return timed.sort((a, b) => b.time - a.time).map(({ item }) => item);
}

export function parseFeed(text: string, origin: Origin): Feed {
  checkPartCount(text, origin.name, { pattern: TAG_OR_CDATA, millions: 2, parts: 'tags' });
  const document = parseDocument(text, { xmlMode: true, withStartIndices: true, withEndIndices: true });
  const [root] = childrenNamed(document, 'rss');
  const [channel] = root ? childrenNamed(root, 'channel') : [];
  if (!root || !channel) {
    throw new SegueError(
      'input',
      `${origin.name} is not an RSS feed; give the feed's own address, not the show's page.`,
    );
  }
  // The parser closes whatever is open, and a copy of half a feed would drop episodes from apps.
  if (!/<\/rss\s*>/.test(text.slice(channel.endIndex!))) {
    throw new SegueError('input', `${origin.name} ends before the feed does; fetch it again.`);
  }
  const language = textOf(channel, 'language');
  const items = childrenNamed(channel, 'item').flatMap(
    (item) => readItem(item, text, language, origin) ?? [],
  );
  // Some feeds give several items one guid, and their chapters mustn't be confused.
  const uses = new Map<string, number>();
  for (const { id } of items) uses.set(id, (uses.get(id) ?? 0) + 1);
  for (const item of items) if (uses.get(item.id)! > 1) item.id += ` ${item.episode.url}`;
  const link = (rel: string): XmlElement | undefined =>
    childrenNamed(channel, 'atom:link').find(({ attribs }) => attribs.rel === rel);
  const next = link('next') ?? link('prev-archive');
  return { text, root, url: origin.url ?? link('self')?.attribs.href, next, items: newestFirst(items) };
}
