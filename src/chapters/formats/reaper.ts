import { unreadable, visible } from '../../core/chapter-list.ts';
import { formatClock } from '../../core/time.ts';
import { type ChapterFormat, type ChapterReader, joinLines } from '../format.ts';
import { csvLine, findHeader, readRows, rowsToChapters } from '../table.ts';

/** Measures and beats, or a timecode with frames. */
const NEEDS_PROJECT = /^\d+[.,]\d+[.,]\d+$|^\d+(:\d+){2}[:;]\d+$/;

/** The list from Reaper's Region/Marker Manager. */
export const reaper: ChapterFormat & ChapterReader = {
  name: 'reaper',
  description: 'Reaper markers',
  extension: '.csv',
  mediaType: 'text/csv',
  read(text, name) {
    const header = findHeader(text);
    const rows = header?.places.id === undefined ? [] : readRows(text, header, name);
    if (!rows.some(({ id = '' }) => /^[MR]\d+$/i.test(id))) return undefined;
    const areCounts = rows.every(({ start = '' }) => /^\d+$/.test(start));
    const unclear = rows.find(
      ({ start = '' }) => NEEDS_PROJECT.test(start) || (areCounts && Number(start) > 0),
    );
    if (unclear) {
      const cause = `the start on line ${unclear.line} ("${unclear.start}") may count beats, frames or samples`;
      throw unreadable(name, cause, "set Reaper's ruler to Minutes:Seconds and export again");
    }
    return { chapters: rowsToChapters(rows, name) };
  },
  write(list) {
    const rows = visible(list).map(({ start, title }, index) => [
      `M${index + 1}`,
      title,
      formatClock(start, { milliseconds: '.' }),
      '',
      '',
    ]);
    return joinLines([['#', 'Name', 'Start', 'End', 'Length'], ...rows].map(csvLine));
  },
};
