import { parse } from '#csv-parse';
import { parseCellTime } from '../core/cell-time.ts';
import type { Chapter } from '../core/chapter.ts';
import { checkCount, MAX_CHAPTERS, unreadable } from '../core/chapter-list.ts';
import { messageOf } from '../core/errors.ts';

export const DELIMITERS = ['\t', ';', ',', '|'];
/** How far down a header may stand, under a title and notes. */
const HEADER_LINES = 30;
const MAY_BE_GROUPED = /^[1-9]\d{0,2}[.,]\d{3}$/;
const UNIT_OR_RULE = /^[[(]?(:?-+:?|s|seconds|(hh?:)?mm:ss)[\])]?$/i;
const UNIT = '(in)?(ms|milliseconds|s|secs?|seconds|mins?|minutes|h?hmmss|mmss)?';
/** As running orders have them. */
const QUALIFIER = '(chapter|item|segment|track|planned|estimated|est|target|actual)?';

/** What each column may be called, in lower case and with only letters left. */
const COLUMNS = {
  start: new RegExp(`^${QUALIFIER}(start|starttime|begin|time|timestamp|timecode|position|in|onair)${UNIT}$`),
  end: new RegExp(`^${QUALIFIER}(end|endtime|stop|out)${UNIT}$`),
  length: new RegExp(`^${QUALIFIER}(durations?|dur|lengths?|runtime|runningtime|dauer)${UNIT}$`),
  title: /^(chapter|marker|item|segment|story|track)?(title|titel|name)$/,
  label: /^(chapter|label|topic|marker|item|segment|story|slug|subject|text|description)$/,
  url: /^(url|link|href)$/,
  image: /^(image|img|picture)(url)?$/,
  id: /^#$/,
  timeFormat: /^timeformat$/,
};

export type Column = keyof typeof COLUMNS;
export type Row = Partial<Record<Column, string>> & { line: number };

export interface Header {
  /** The index of its line. */
  index: number;
  delimiter: string;
  names: string[];
  /** Where each known column is. */
  places: Partial<Record<Column, number>>;
}

/** Finds a line that names a title, and a start or a length. */
export function findHeader(text: string): Header | undefined {
  for (const [index, line] of text.split('\n', HEADER_LINES).entries()) {
    if (/^\W*\d/.test(line)) continue;
    for (const delimiter of DELIMITERS) {
      const names = line.split(delimiter, 200).map((cell) => cell.toLowerCase().replace(/[^a-z#]/g, ''));
      const found = Object.entries(COLUMNS).map(([column, pattern]) => [
        column,
        names.findIndex((cell) => pattern.test(cell)),
      ]);
      const places: Header['places'] = Object.fromEntries(found.filter(([, place]) => place !== -1));
      if (('start' in places || 'length' in places) && ('title' in places || 'label' in places))
        return { index, delimiter, names, places };
    }
  }
  return undefined;
}

/** The cells of each row that isn't empty, from the line with the index `from`. */
export function parseRows(text: string, delimiter: string, from = 0): { cells: string[]; line: number }[] {
  const rows: { cells: string[]; line: number }[] = [];
  const body = text.split('\n').slice(from).join('\n');
  parse(body, {
    delimiter,
    relaxColumnCount: true,
    relaxQuotes: true,
    ltrim: delimiter !== '\t',
    skipRecordsWithEmptyValues: true,
    to: MAX_CHAPTERS + 1,
    onRecord(cells: string[], { lines }) {
      rows.push({ cells: cells.map((cell) => cell.trim()), line: from + lines });
      return cells;
    },
  });
  return rows;
}

export function readRows(text: string, { index, delimiter, names, places }: Header, name: string): Row[] {
  let rows: ReturnType<typeof parseRows>;
  try {
    rows = parseRows(text, delimiter, index + 1);
  } catch (error) {
    throw unreadable(name, `it is not valid CSV (${messageOf(error)})`);
  }
  checkCount(rows.length, name);
  // Under a header, a row of units or Markdown's rule may follow.
  const [below] = rows;
  if (
    below &&
    UNIT_OR_RULE.test(below.cells[places.start ?? places.length!] ?? '') &&
    !/\d/.test(below.cells.join())
  )
    rows.shift();
  return rows.map(({ cells, line }) => {
    if (cells.slice(names.length).some(Boolean)) {
      throw unreadable(
        name,
        `line ${line} has more cells than the header`,
        `put quotes around any that hold "${delimiter}"`,
      );
    }
    return {
      line,
      ...Object.fromEntries(Object.entries(places).map(([column, place]) => [column, cells[place]])),
    };
  });
}

/** Reads rows as chapters. `perSecond` is how many of a plain number make a second. */
export function rowsToChapters(
  rows: Row[],
  name: string,
  perSecond: (column: Column) => number = () => 1,
): Chapter[] {
  const marks = new Set(rows.flatMap(({ start = '' }) => start.match(/[.,]/g) ?? []));
  let previous = 0;
  const seconds = (row: Row, column: Column): number | undefined => {
    const cell = row[column] ?? '';
    if (cell === '' && column !== 'start') return undefined;
    const read = parseCellTime(cell);
    // Such a mark may group thousands, if the other one occurs too or the times would go back.
    const isDoubtful =
      MAY_BE_GROUPED.test(cell) && (marks.size > 1 || (column === 'start' && read! < previous));
    const value = isDoubtful ? undefined : read;
    if (column === 'start') previous = value ?? 0;
    if (value !== undefined) return cell.includes(':') ? value : value / perSecond(column);
    const cause = `the ${column} on line ${row.line} ("${cell.slice(0, 40)}") is not clearly a time`;
    throw unreadable(name, cause, 'write times as 1:30.5, or as seconds such as 90.5');
  };
  return rows.map((row) => {
    const start = seconds(row, 'start')!;
    const end = seconds(row, 'end') ?? start + (seconds(row, 'length') ?? 0);
    const [title = '', url, image] = [row.title ?? row.label, row.url, row.image].map(
      (cell) => cell && fromTextCell(cell),
    );
    return { start, end, title, url, image };
  });
}

/** A spreadsheet would run text that starts like a formula. An apostrophe in front stops it. */
export function asTextCell(text: string): string {
  return /^'*[=+@-]/.test(text) ? `'${text}` : text;
}

function fromTextCell(cell: string): string {
  return cell.replace(/^'(?='*[=+@-])/, '');
}

export function quote(cell: string): string {
  return `"${cell.replaceAll('"', '""')}"`;
}

export function csvLine(cells: readonly (string | number | undefined)[]): string {
  return cells
    .map((cell = '') => asTextCell(String(cell)))
    .map((cell) => (/[",;]/.test(cell) ? quote(cell) : cell))
    .join(',');
}
