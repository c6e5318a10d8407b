import { withEnds } from '../../core/chapter-list.ts';
import { parseClock } from '../../core/time.ts';
import { type ChapterFormat, type ChapterReader, checkSeconds, joinLines } from '../format.ts';
import {
  type Column,
  csvLine,
  DELIMITERS,
  findHeader,
  parseRows,
  type Row,
  readRows,
  rowsToChapters,
} from '../table.ts';

/** Without a header, every row must be a start, perhaps an end, and a title. */
function headlessRows(text: string, delimiter: string): Row[] | undefined {
  const [first = '', second] = text.trimStart().slice(0, 200).split(delimiter);
  // In "00:01,500 Title" the comma is a decimal one.
  if (
    second === undefined ||
    !/^"?[\d:.,]+"?$/.test(first) ||
    (delimiter === ',' && /^\d{1,3} /.test(second))
  )
    return undefined;
  let rows: ReturnType<typeof parseRows>;
  try {
    rows = parseRows(text, delimiter);
  } catch {
    return undefined;
  }
  const isTime = (cell = ''): boolean => parseClock(cell) !== undefined;
  const hasEnds = rows.every(({ cells }) => cells.length > 2 && (isTime(cells[1]) || !cells[1]));
  const width = hasEnds ? 3 : 2;
  if (!rows.every(({ cells }) => isTime(cells[0]) && !cells.slice(width).some(Boolean))) return undefined;
  return rows.map(({ cells, line }) => ({
    line,
    start: cells[0],
    end: hasEnds ? cells[1] : '',
    title: cells[width - 1],
  }));
}

/** A table for spreadsheets. Times are written as seconds, since a spreadsheet rounds clock times and drops their hours. */
export const csv: ChapterFormat & ChapterReader = {
  name: 'csv',
  description: 'A table of start, end, title, link and picture',
  extension: '.csv',
  mediaType: 'text/csv',
  read(text, name) {
    const header = findHeader(text);
    const rows = header
      ? readRows(text, header, name)
      : DELIMITERS.map((mark) => headlessRows(text, mark)).find(Boolean);
    const perSecond = (column: Column): number =>
      /ms$|milli/.test(header?.names[header.places[column]!] ?? '') ? 1000 : 1;
    return rows && { chapters: checkSeconds(rowsToChapters(rows, name, perSecond), name) };
  },
  write(list) {
    const rows = withEnds(list).map(({ start, end, title, url, image }) => [
      start,
      end > start ? end : '',
      title,
      url,
      image,
    ]);
    return joinLines([['start', 'end', 'title', 'url', 'image'], ...rows].map(csvLine));
  },
};
