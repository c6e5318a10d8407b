import type { Chapter } from '../../core/chapter.ts';
import { unreadable, withEnds } from '../../core/chapter-list.ts';
import { median } from '../../core/statistics.ts';
import type { ParseOptions } from '../../core/text.ts';
import { parseClock } from '../../core/time.ts';
import { type ChapterFormat, type ChapterReader, checkSeconds, joinLines } from '../format.ts';
import { judgeTimes } from '../judge.ts';
import {
  type Column,
  csvLine,
  DELIMITERS,
  findHeader,
  type Header,
  parseRows,
  type Row,
  readRows,
  rowsToChapters,
} from '../table.ts';

const HEADER = ['start', 'end', 'title', 'url', 'image'];
const TOTAL = /^(?:total|sum|gesamt|summe)(?: (?:length|duration|time))?:?$/i;
/** Seconds. Typical items that are shorter were probably given in minutes. */
const SHORTEST_LENGTH = 30;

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

/** How many of a column's bare numbers make a second, if its name says. */
function unitOf(columnName = ''): number | undefined {
  if (/ms$|milli/.test(columnName)) return 1000;
  if (/min(s|utes)?$/.test(columnName)) return 1 / 60;
  return /(start|time|in|duration|length)s$|sec(s|onds)?$/.test(columnName) ? 1 : undefined;
}

function judgeRows(all: Row[], header: Header | undefined, name: string, options: ParseOptions): Chapter[] {
  const hasLengths = header !== undefined && header.places.start === undefined;
  const unit = (column: Column): number | undefined =>
    unitOf(header?.names[header.places[hasLengths ? 'length' : column]!]);
  // The judge takes a length where a start would be.
  const rows = hasLengths
    ? all
        .filter((row) => !TOTAL.test(row.title ?? row.label ?? ''))
        .map((row) => ({ ...row, start: row.length }))
    : all;
  const times = rowsToChapters(rows, name, (column) => unit(column) ?? 1).map((chapter, n) => {
    const { line, start: written = '' } = rows[n]!;
    return { chapter, written, place: `line ${line} ("${written}")` };
  });
  const hasUnit = unit('start') !== undefined || header?.names.join() === HEADER.join();
  const areBare = times.every(({ written }) => /^[\d.,]+$/.test(written));
  if (
    hasLengths &&
    times[0] &&
    areBare &&
    !hasUnit &&
    median(times.map(({ chapter }) => chapter.start)) < SHORTEST_LENGTH
  ) {
    const advice = 'write them as 0:01:30, or name the unit, as in "Duration (min)"';
    throw unreadable(name, `its lengths, as on ${times[0].place}, may be minutes or seconds`, advice);
  }
  return judgeTimes(times, name, { ...options, isTable: true, hasUnit, hasLengths });
}

/** A table for spreadsheets. Times are written as seconds, since a spreadsheet rounds clock times and drops their hours. */
export const csv: ChapterFormat & ChapterReader = {
  name: 'csv',
  description: 'A table of start, end, title, link and picture',
  extension: '.csv',
  mediaType: 'text/csv',
  read(text, name, options) {
    const header = findHeader(text);
    const rows = header
      ? readRows(text, header, name)
      : DELIMITERS.map((mark) => headlessRows(text, mark)).find(Boolean);
    return rows && { chapters: checkSeconds(judgeRows(rows, header, name, options), name) };
  },
  write(list) {
    const rows = withEnds(list).map(({ start, end, title, url, image }) => [
      start,
      end > start ? end : '',
      title,
      url,
      image,
    ]);
    return joinLines([HEADER, ...rows].map(csvLine));
  },
};
