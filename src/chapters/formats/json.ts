import type { Candidate, Chapter, ChapterKind, ChapterList } from '../../core/chapter.ts';
import { fingerprint, tidyList, unreadable } from '../../core/chapter-list.ts';
import { messageOf } from '../../core/errors.ts';
import { fieldsIn, firstOf, isRecord } from '../../core/json.ts';
import { parseClock } from '../../core/time.ts';
import { type ChapterFormat, type ChapterReader, checkSeconds } from '../format.ts';

type JsonRecord = Record<string, unknown>;

/** The version of what Segue keeps under its own `segue` keys. */
const EXTENSION_VERSION = 1;
/** An object or a list of them. JSON has no comments, but one above it shouldn't hide what the file is. */
const OPENING = /^\s*(?:\/\/.*[\r\n]\s*)?(?:\{|\[\s*[{\]])/;
const KINDS: ChapterKind[] = ['advert', 'intro', 'credits'];

function recordOf(value: unknown): JsonRecord {
  return isRecord(value) ? value : {};
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
}

function numberOf(value: unknown): number | undefined {
  return typeof value === 'number' ? value : undefined;
}

function secondsOf(value: unknown): number | undefined {
  return numberOf(value) ?? parseClock(textOf(value) ?? '');
}

/** Podcasting 2.0's name comes first, then those that other programs use. */
const NAMES = {
  start: ['starttime', 'start', 'startoffset', 'position', 'time', 'timestamp'],
  end: ['endtime', 'end'],
  title: ['title', 'name', 'label', 'gist'],
};

function readChapter(entry: JsonRecord, index: number, name: string): Chapter {
  const fields = fieldsIn(entry);
  const text = (names: string[]): string | undefined => firstOf(fields, names, textOf);
  const number = (names: string[], units: string[]): number | undefined =>
    firstOf(
      fields,
      names.flatMap((field) => units.map((unit) => field + unit)),
      secondsOf,
    );
  // Times are seconds unless their name says otherwise, or they are AssemblyAI's, which come with a gist.
  const time = (names: string[]): number | undefined => {
    const milliseconds = number(names, fields.has('gist') ? [''] : ['ms', 'millis', 'milliseconds']);
    return milliseconds === undefined ? number(names, ['', 'sec', 'secs', 'seconds']) : milliseconds / 1000;
  };
  const start = time(NAMES.start);
  if (start === undefined) throw unreadable(name, `chapter ${index + 1} has no "startTime" in seconds`);
  const own = recordOf(entry.segue);
  return {
    start,
    end: time(NAMES.end),
    title: text(NAMES.title) ?? textOf(recordOf(entry.tags).title) ?? '',
    kind: KINDS.find((kind) => kind === own.kind),
    summary: textOf(own.summary),
    keywords: Array.isArray(own.keywords) ? own.keywords.flatMap((word) => textOf(word) ?? []) : undefined,
    confidence: numberOf(own.confidence),
    titleConfidence: numberOf(own.titleConfidence),
    url: text(['url', 'href']),
    image: text(['img', 'image']),
    hidden: entry.toc === false,
  };
}

function readCandidate(entry: unknown): Candidate[] {
  const { startTime: start, confidence } = recordOf(entry);
  return typeof start === 'number' && typeof confidence === 'number' ? [{ start, confidence }] : [];
}

function hasTitle(entry: JsonRecord): boolean {
  return Object.keys(entry).some((key) => NAMES.title.includes(key.toLowerCase()));
}

function read(text: string, name: string): ChapterList | undefined {
  if (!OPENING.test(text) && !/^ *"startTime" *:/m.test(text)) return undefined;
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (error) {
    throw unreadable(name, `it is not valid JSON (${messageOf(error).replace(/\s+/g, ' ')})`);
  }
  const root = recordOf(document);
  const entries = Array.isArray(document) ? document.map(recordOf) : root.chapters;
  if (!Array.isArray(entries) || (!root.chapters && entries.length && !entries.some(hasTitle))) {
    throw unreadable(name, 'the JSON holds no list of chapters', 'name a chapter file');
  }
  const own = recordOf(root.segue);
  if (Number(own.version) > EXTENSION_VERSION) {
    throw unreadable(name, 'a newer Segue wrote them', 'upgrade Segue');
  }
  const chapters = entries.map((entry, index) => readChapter(recordOf(entry), index, name));
  if (!root.segue) checkSeconds(chapters, name);
  const leftOut = Array.isArray(own.leftOut) ? own.leftOut.flatMap(readCandidate) : undefined;
  const list = tidyList({ chapters, leftOut, duration: secondsOf(own.duration) }, name);
  const inReview = recordOf(own.review).reviewed === false;
  return { ...list, generated: own.generated === fingerprint(list.chapters), inReview };
}

/** The Podcasting 2.0 document being replaced, if that is what it is. */
function previousDocument(text = ''): JsonRecord & { chapters: JsonRecord[] } {
  try {
    const root = JSON.parse(text);
    return {
      ...root,
      chapters: root.chapters.map(recordOf).filter((entry: JsonRecord) => 'startTime' in entry),
    };
  } catch {
    return { chapters: [] };
  }
}

/** What a chapter keeps under its `segue` key, if anything. */
function ownFields({
  kind,
  summary,
  keywords,
  confidence,
  titleConfidence,
}: Chapter): JsonRecord | undefined {
  const fields = { kind, summary, keywords, confidence, titleConfidence };
  return Object.values(fields).some((value) => value !== undefined) ? fields : undefined;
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
    // A hidden marker may share a chapter's start or title, and its fields are its own.
    const keyOf = (hidden: unknown, value: unknown): string => JSON.stringify([Boolean(hidden), value]);
    const byStart = new Map(oldChapters.map((entry) => [keyOf(entry.toc === false, entry.startTime), entry]));
    const byTitle = new Map(oldChapters.map((entry) => [keyOf(entry.toc === false, entry.title), entry]));
    const chapters = list.chapters.map((chapter) => ({
      ...(byStart.get(keyOf(chapter.hidden, chapter.start)) ??
        byTitle.get(keyOf(chapter.hidden, chapter.title))),
      startTime: chapter.start,
      endTime: chapter.end,
      title: chapter.title,
      url: chapter.url,
      img: chapter.image,
      toc: chapter.hidden ? false : undefined,
      segue: ownFields(chapter),
    }));
    const generated = list.generated ? fingerprint(list.chapters) : undefined;
    const leftOut = list.leftOut?.map(({ start, confidence }) => ({ startTime: start, confidence }));
    const segue = { version: EXTENSION_VERSION, duration: list.duration, generated, leftOut };
    return `${JSON.stringify({ version: '1.2.0', ...oldRoot, chapters, segue }, null, 2)}\n`;
  },
};
