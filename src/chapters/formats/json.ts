import type { Chapter, ChapterKind, ChapterList } from '../../core/chapter.ts';
import { fingerprint, tidyList, unreadable } from '../../core/chapter-list.ts';
import { messageOf } from '../../core/errors.ts';
import { parseClock } from '../../core/time.ts';
import { type ChapterFormat, type ChapterReader, checkSeconds } from '../format.ts';

type Fields = Record<string, unknown>;

/** The version of what Segue keeps under its own `segue` keys. */
const EXTENSION_VERSION = 1;
const KINDS: ChapterKind[] = ['advert', 'intro', 'credits'];

function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
}

function secondsOf(value: unknown): number | undefined {
  return typeof value === 'number' ? value : parseClock(textOf(value) ?? '');
}

/** Podcasting 2.0's name comes first, then those that other programs use. */
const NAMES = {
  start: ['starttime', 'start', 'startoffset', 'position', 'time', 'timestamp'],
  end: ['endtime', 'end'],
  title: ['title', 'name', 'label', 'gist'],
};

function readChapter(entry: Fields, index: number, name: string): Chapter {
  const fields = new Map(
    Object.entries(entry).map(([key, value]) => [key.toLowerCase().replace(/[_ -]/g, ''), value]),
  );
  const first = (names: string[], units = ['']): unknown =>
    names
      .flatMap((field) => units.map((unit) => fields.get(field + unit)))
      .find((value) => value !== undefined);
  // Times are seconds unless their name says otherwise, or they are AssemblyAI's, which come with a gist.
  const time = (names: string[]): number | undefined => {
    const milliseconds = secondsOf(
      first(names, fields.has('gist') ? [''] : ['ms', 'millis', 'milliseconds']),
    );
    return milliseconds === undefined
      ? secondsOf(first(names, ['', 'sec', 'secs', 'seconds']))
      : milliseconds / 1000;
  };
  const start = time(NAMES.start);
  if (start === undefined) throw unreadable(name, `chapter ${index + 1} has no "startTime" in seconds`);
  const own = fieldsOf(entry.segue);
  return {
    start,
    end: time(NAMES.end),
    title: textOf(first(NAMES.title) ?? fieldsOf(entry.tags).title) ?? '',
    kind: KINDS.find((kind) => kind === own.kind),
    summary: textOf(own.summary),
    url: textOf(first(['url', 'href'])),
    image: textOf(first(['img', 'image'])),
    hidden: entry.toc === false,
  };
}

function hasTitle(entry: Fields): boolean {
  return Object.keys(entry).some((key) => NAMES.title.includes(key.toLowerCase()));
}

function read(text: string, name: string): ChapterList | undefined {
  if (!/^\s*(\{|\[\s*[{\]])/.test(text) && !/^ *"startTime" *:/m.test(text)) return undefined;
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (error) {
    throw unreadable(name, `it is not valid JSON (${messageOf(error).replace(/\s+/g, ' ')})`);
  }
  const root = fieldsOf(document);
  const entries = Array.isArray(document) ? document.map(fieldsOf) : root.chapters;
  if (!Array.isArray(entries) || (!root.chapters && entries.length && !entries.some(hasTitle))) {
    throw unreadable(name, 'the JSON holds no list of chapters', 'name a chapter file');
  }
  const own = fieldsOf(root.segue);
  if (Number(own.version) > EXTENSION_VERSION) {
    throw unreadable(name, 'a newer Segue wrote them', 'upgrade Segue');
  }
  const chapters = entries.map((entry, index) => readChapter(fieldsOf(entry), index, name));
  if (!root.segue) checkSeconds(chapters, name);
  const list = tidyList({ chapters, duration: secondsOf(own.duration) }, name);
  return { ...list, generated: own.generated === fingerprint(list.chapters) };
}

/** The Podcasting 2.0 document being replaced, if that is what it is. */
function previousDocument(text = ''): Fields & { chapters: Fields[] } {
  try {
    const root = JSON.parse(text);
    return { ...root, chapters: root.chapters.map(fieldsOf).filter((entry: Fields) => 'startTime' in entry) };
  } catch {
    return { chapters: [] };
  }
}

/** Podcasting 2.0 chapters, which is also how Segue stores them. */
export const json: ChapterFormat & ChapterReader = {
  name: 'json',
  description: 'Podcasting 2.0 JSON chapters',
  extension: '.json',
  mediaType: 'application/json+chapters',
  read,
  write(list, { previous }) {
    const { version: _, chapters: oldChapters, ...oldRoot } = previousDocument(previous);
    // An edit moves a chapter or renames it, seldom both. Either way it keeps fields such as `location`.
    const byStart = new Map(oldChapters.map((entry) => [entry.startTime, entry]));
    const byTitle = new Map(oldChapters.map((entry) => [entry.title, entry]));
    const chapters = list.chapters.map((chapter) => ({
      ...(byStart.get(chapter.start) ?? byTitle.get(chapter.title)),
      startTime: chapter.start,
      endTime: chapter.end,
      title: chapter.title,
      url: chapter.url,
      img: chapter.image,
      toc: chapter.hidden ? false : undefined,
      segue: chapter.kind || chapter.summary ? { kind: chapter.kind, summary: chapter.summary } : undefined,
    }));
    const generated = list.generated ? fingerprint(list.chapters) : undefined;
    const segue = { version: EXTENSION_VERSION, duration: list.duration, generated };
    return `${JSON.stringify({ version: '1.2.0', ...oldRoot, chapters, segue }, null, 2)}\n`;
  },
};
