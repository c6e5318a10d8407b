import type { Chapter, ChapterList } from '../../core/chapter.ts';
import { unreadable, visible } from '../../core/chapter-list.ts';
import { median } from '../../core/statistics.ts';
import { type ChapterFormat, type ChapterReader, isTranscript, joinLines } from '../format.ts';
import { writeTimestampLine } from '../timestamp-line.ts';
import { parseTimestamps } from '../timestamps.ts';

/** Its times and numbers would pass for lines of a list. */
const OTHER_XML = /^\s*<\?xml(?![^>]*>\s*<(?:!doctype )?html)/i;

/** Without times, a chapter's place is how far into the text it starts. */
function linesByPosition(list: ChapterList): string[] {
  const last = list.chapters.at(-1);
  const length = list.duration || last?.end || last?.start || 1;
  return visible(list).map(
    ({ start, title }) => `${String(Math.floor((100 * start) / length)).padStart(2)}% ${title}`,
  );
}

/** A transcript with timestamps looks the same, but has many lines of whole sentences, close together or long. */
function areSentences(chapters: Chapter[]): boolean {
  if (chapters.length <= 20) return false;
  const words = median(chapters.map(({ title }) => title.split(' ').length));
  const seconds = (chapters.at(-1)!.start - chapters[0]!.start) / chapters.length;
  const stops = chapters.filter(({ title }) => /[.,]$/.test(title)).length;
  return stops > chapters.length / 2 && words >= (seconds < 15 ? 5 : 20);
}

/** `00:00 Title` lines. It reads them however they are typed, and out of show notes. */
export const text: ChapterFormat & ChapterReader = {
  name: 'text',
  description: 'A timestamp and a title on each line',
  extension: '.txt',
  mediaType: 'text/plain',
  holdsUntimed: true,
  read(source, name, options) {
    if (OTHER_XML.test(source))
      throw unreadable(name, 'it is XML in no format that Segue reads', 'export them as text, CSV or JSON');
    const chapters = parseTimestamps(source, name, options);
    if (chapters && areSentences(chapters)) throw isTranscript(name);
    return chapters && { chapters };
  },
  write: (list) =>
    joinLines(
      list.untimed ? linesByPosition(list) : visible(list).map((chapter) => writeTimestampLine(chapter)),
    ),
};
