import { unreadable, visible } from '../../core/chapter-list.ts';
import { formatClock } from '../../core/time.ts';
import { type ChapterFormat, type ChapterReader, joinLines } from '../format.ts';
import { asTextCell, findHeader, quote, readRows, rowsToChapters } from '../table.ts';

const HEADER = ['Name', 'Start', 'Duration', 'Time Format', 'Type', 'Description'];

/** Adobe Audition's marker list, which has tabs between its cells although it is called CSV. */
export const audition: ChapterFormat & ChapterReader = {
  name: 'audition',
  description: 'Adobe Audition markers',
  extension: '.csv',
  mediaType: 'text/tab-separated-values',
  read(text, name) {
    const header = findHeader(text);
    if (header?.places.timeFormat === undefined) return undefined;
    const rows = readRows(text, header, name);
    const format = rows[0]?.timeFormat || 'decimal';
    const sampleRate = Number(/^(\d+)\s*Hz$/i.exec(format)?.[1]);
    if (!sampleRate && !/^d[eé][cz]imal/i.test(format)) {
      throw unreadable(
        name,
        `its times are in "${format}"`,
        "set Audition's time display to Decimal and export again",
      );
    }
    return { chapters: rowsToChapters(rows, name, () => sampleRate || 1) };
  },
  write(list) {
    const rows = visible(list).map(({ start, title }) => {
      // Audition uses no quotes, so they go only where a reader would otherwise see an opening one.
      const cell = title.startsWith('"') ? quote(title) : asTextCell(title);
      return [
        cell,
        formatClock(start, { milliseconds: '.' }).replace(/^0/, ''),
        '0:00.000',
        'decimal',
        'Cue',
        '',
      ];
    });
    return joinLines([HEADER, ...rows].map((cells) => cells.join('\t')));
  },
};
