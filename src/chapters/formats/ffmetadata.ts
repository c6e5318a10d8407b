import type { Chapter } from '../../core/chapter.ts';
import { checkCount, unreadable, withClosedEnds } from '../../core/chapter-list.ts';
import { type ChapterFormat, type ChapterReader, joinLines } from '../format.ts';

const NANOSECONDS = '1/1000000000';

/** The fields of each `[CHAPTER]` section, by their names in lower case. */
function chapterSections(text: string, name: string): Map<string, string>[] {
  const sections: Map<string, string>[] = [];
  let fields: Map<string, string> | undefined;
  // An escaped line end goes on with the value, and titles are one line anyway.
  for (const line of text.replace(/\\[\s\S]/g, (pair) => (pair === '\\\n' ? ' ' : pair)).split('\n')) {
    const section = /^\s*\[(\w+)\]\s*$/.exec(line)?.[1];
    const field = /^\s*(\w+)\s*=(.*)$/.exec(line);
    if (field) fields?.set(field[1]!.toLowerCase(), field[2]!.replace(/\\(.)/g, '$1'));
    if (!section) continue;
    fields = section.toUpperCase() === 'CHAPTER' ? new Map() : undefined;
    if (fields) checkCount(sections.push(fields), name);
  }
  return sections;
}

function toChapter(fields: Map<string, string>, index: number, name: string): Chapter {
  const [numerator, denominator] = (fields.get('timebase') ?? NANOSECONDS).split('/').map(Number);
  const seconds = (key: string): number =>
    (Number(fields.get(key)?.trim() || undefined) * numerator!) / denominator!;
  if (!Number.isFinite(seconds('start')))
    throw unreadable(name, `chapter ${index + 1} has no valid START and TIMEBASE`);
  return { start: seconds('start'), end: seconds('end'), title: fields.get('title') ?? '' };
}

function escapeValue(value: string): string {
  // ffmpeg takes even an escaped backslash at the end of a line as joining the next one to it.
  return value.replace(/[=;#\\]/g, '\\$&') + (value.endsWith('\\') ? ' ' : '');
}

/** ffmpeg's metadata file. */
export const ffmetadata: ChapterFormat & ChapterReader = {
  name: 'ffmetadata',
  description: "ffmpeg's metadata file",
  extension: '.ffmetadata',
  mediaType: 'text/plain',
  read(text, name) {
    if (!/^ *(;FFMETADATA\d?|\[CHAPTER\]) *$/im.test(text)) return undefined;
    return { chapters: chapterSections(text, name).map((fields, index) => toChapter(fields, index, name)) };
  },
  write(list, options) {
    const sections = withClosedEnds(list, options).flatMap(({ start, end, title }) => [
      '[CHAPTER]',
      'TIMEBASE=1/1000',
      `START=${Math.round(start * 1000)}`,
      `END=${Math.round(end * 1000)}`,
      `title=${escapeValue(title)}`,
    ]);
    return joinLines([';FFMETADATA1', ...sections]);
  },
};
