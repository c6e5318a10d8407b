import { checkCount, unreadable, withEnds } from '../../core/chapter-list.ts';
import { parseClock } from '../../core/time.ts';
import { type ChapterFormat, type ChapterReader, joinLines } from '../format.ts';
import { findHeader } from '../table.ts';

/** An editor may have turned the tabs into spaces, but then the numbers still have their decimals. */
const LABEL = /^ *(\d+(?:[.,]\d+)?(?=\t)|\d+[.,]\d+)[ \t]+(\d+(?:[.,]\d+)?(?=\t|$)|\d+[.,]\d+)(?:\s(.*))?$/m;

/** Audacity's label track. */
export const audacity: ChapterFormat & ChapterReader = {
  name: 'audacity',
  description: 'Audacity labels',
  extension: '.txt',
  mediaType: 'text/plain',
  read(text, name) {
    if (!LABEL.test(text) || findHeader(text)) return undefined;
    const lines = text.split('\n');
    const first = lines.findIndex((line) => LABEL.test(line));
    let count = 0;
    const chapters = lines.flatMap((line, index) => {
      const [, start, end = '', title = ''] = LABEL.exec(line) ?? [];
      if (start) checkCount(++count, name);
      if (start) return { start: parseClock(start)!, end: parseClock(end), title };
      // A backslash starts the frequency range of the label above.
      if (/^\s*(\\|$)/.test(line) || (index < first && !line.trim().includes('\t'))) return [];
      throw unreadable(name, `line ${index + 1} is not a start, an end and a title with tabs between them`);
    });
    return { chapters };
  },
  write: (list) =>
    joinLines(
      withEnds(list).map(({ start, end, title }) => `${start.toFixed(6)}\t${end.toFixed(6)}\t${title}`),
    ),
};
