import { z } from 'zod';
import { formatChapters, parseChapters } from '../../chapters/formats.ts';
import type { ChapterList } from '../../core/chapter.ts';
import { unreadable } from '../../core/chapter-list.ts';
import { leftOutOf } from '../../core/doubt.ts';
import { isRecord } from '../../core/json.ts';
import { parseClock } from '../../core/time.ts';
import type { MarkedChapter, Review } from './schemas.ts';

// A review is kept in the Podcasting 2.0 file itself, under the `segue` keys. A chapter lists the parts that are
// still Segue's guess, so whatever a person adds in another program counts as their own.

const REVIEW_VERSION = 1;
const PARTS = [
  ['start', 'checked'],
  ['title', 'named'],
  ['kind', 'classed'],
] as const;

/** The root's `segue.review`. */
const ReviewRecord = z.object({
  version: z.number(),
  reviewed: z.boolean().catch(false),
  dismissed: z.array(z.number()).catch([]),
  /** The fingerprint of the chapters that the editor last put in the media. */
  embedded: z.string().optional().catch(undefined),
});

/** A chapter's `segue`. */
const Marks = z
  .object({ unchecked: z.array(z.string()).default([]), pendingTitle: z.boolean().optional() })
  .catch({ unchecked: [] });

type Fields = Record<string, unknown>;

/** What a chapter file holds. */
export interface ChapterFile extends Review, Pick<ChapterList, 'leftOut'> {
  /** Nobody has touched what Segue made. */
  generated: boolean;
  embedded?: string;
  /** The fields at the top, such as `author`. */
  root: Fields;
}

export const NO_FILE: ChapterFile = {
  chapters: [],
  dismissed: [],
  reviewed: false,
  generated: false,
  root: {},
};

/** Chapters that come with no review: Segue's are all unchecked, and a person's are all their own. */
export function marked({ chapters, generated }: ChapterList): MarkedChapter[] {
  const marks = generated ? {} : { checked: true, named: true, classed: true };
  return chapters.map((chapter) => ({ ...chapter, ...marks }));
}

/** The file's own fields, with its chapters in order. Only Podcasting 2.0 JSON has any to keep. */
function fieldsOf(text: string): { root: Fields; entries: Fields[] } {
  const startOf = ({ startTime }: Fields): number => parseClock(String(startTime)) ?? 0;
  try {
    const root = JSON.parse(text);
    const entries: Fields[] = root.chapters.toSorted((a: Fields, b: Fields) => startOf(a) - startOf(b));
    if (entries.every((entry) => 'startTime' in entry)) return { root: { ...root, chapters: [] }, entries };
  } catch {
    // `parseChapters` has read it, so it is in another format.
  }
  return { root: {}, entries: [] };
}

export function parseChapterFile(text: string, name: string): ChapterFile {
  if (!text.trim()) return NO_FILE;
  const list = parseChapters(text, name);
  const { root, entries } = fieldsOf(text);
  const record = ReviewRecord.safeParse(isRecord(root.segue) && root.segue.review).data;
  if (record && record.version > REVIEW_VERSION) {
    throw unreadable(name, 'a newer Segue saved their review', 'upgrade Segue');
  }
  const chapters = marked(list).map((chapter, index) => {
    const { startTime: _s, endTime: _e, title: _t, url: _u, img: _i, segue, ...extra } = entries[index] ?? {};
    const { unchecked, pendingTitle } = Marks.parse(segue);
    for (const [part, mark] of PARTS) if (unchecked.includes(part)) delete chapter[mark];
    return {
      ...chapter,
      ...(pendingTitle && { pending: true }),
      ...(Object.keys(extra).length && { extra }),
    };
  });
  const generated = Boolean(list.generated);
  return {
    chapters,
    duration: list.duration,
    leftOut: list.leftOut,
    dismissed: record?.dismissed ?? [],
    reviewed: record?.reviewed ?? (!generated && chapters.some(({ hidden }) => !hidden)),
    generated,
    embedded: record?.embedded,
    root,
  };
}

/** The text of a file that holds `review` in place of `previous`. */
export function formatChapterFile(review: Review, { root, embedded, leftOut = [] }: ChapterFile): string {
  const { duration, reviewed, dismissed } = review;
  const chapters = review.chapters.toSorted((a, b) => a.start - b.start);
  const open = reviewed ? [] : leftOutOf(leftOut, [...chapters, ...dismissed.map((start) => ({ start }))]);
  const written = JSON.parse(formatChapters({ chapters, duration, leftOut: open }, 'json'));
  const entries = chapters.map((chapter, index) => {
    const { segue, ...entry } = written.chapters[index];
    const unchecked = PARTS.flatMap(([part, mark]) => (chapter[mark] || chapter.hidden ? [] : part));
    const own = {
      ...segue,
      ...(unchecked.length && { unchecked }),
      ...(chapter.pending && { pendingTitle: true }),
    };
    if (chapter.hidden && !entry.title) delete entry.title;
    return { ...entry, ...chapter.extra, ...(Object.keys(own).length && { segue: own }) };
  });
  const segue = { ...written.segue, review: { version: REVIEW_VERSION, reviewed, dismissed, embedded } };
  return `${JSON.stringify({ version: written.version, ...root, chapters: entries, segue }, null, 2)}\n`;
}
