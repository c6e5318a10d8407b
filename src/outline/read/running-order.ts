// A table with a row for each item: from a spreadsheet, a newsroom system, Markdown or a page.
import { DELIMITERS, parseRows } from '../../chapters/table.ts';
import type { OutlineItem } from '../../core/outline.ts';
import { parseClock } from '../../core/time.ts';
import { parseDuration } from './duration.ts';
import { LONGEST_LINE, webAddress } from './line.ts';
import { withoutMarkup } from './markdown.ts';

/** How far down the header may stand, under the programme's name and date. */
const HEADER_ROWS = 30;
/** What each column may be called, in lower case and with only letters left. Of titles, the earlier kind is taken. */
const TITLES = [
  /^(?:chapter|story|item|segment)?(?:title|headline|titel|titre|titulo)$/,
  /^(?:story|item)?slug(?:line)?$/,
  /^(?:topic|subject|story|chapter|thema|sujet|tema)(?:name)?s?$/,
  /^(?:item|segment|section|beitrag|name)(?:name)?$/,
];
const DESCRIPTION =
  /^(?:description|notes?|summary|details?|cue|script|content|guests?|talkingpoints|beschreibung)$/;
const DURATION =
  /^(?:planned|est|estimated)?(?:dur|duration|length|runtime|runningtime|trt|dauer|lange|duree|duracion|min|minutes)(?:in)?(?:s|secs?|seconds|mins?|minutes|mmss|hhmmss)?$/;
const START = /^(?:start|starttime|time|timecode|in|onair|beginn|zeit)$/;
const LINK = /^(?:url|link|href)$/;
const NO_ITEM = /^(?::?-+:?|(?:sub)?totals?:?|total (?:duration|time|running time):?|summe|gesamt)$/i;

const nameOf = (cell: string): string =>
  cell
    .toLowerCase()
    .normalize('NFD')
    .replace(/[^a-z]/g, '');
const isWords = (cell = ''): boolean => /\p{L}/u.test(cell) && !parseDuration(cell);

/** Times that only rise are starts, and the lengths lie between them. */
function lengthsFrom(cells: string[], areStarts: boolean, unit?: number): (number | undefined)[] {
  if (!areStarts) return cells.map((cell) => parseDuration(cell, unit));
  const starts = cells.map((cell) => parseClock(cell) ?? Number.NaN);
  return starts.map((start, index) => (starts[index + 1]! > start ? starts[index + 1]! - start : undefined));
}

const rises = (cells: string[]): boolean =>
  cells.length > 2 &&
  cells.every((cell, index) => index === 0 || parseClock(cell)! > parseClock(cells[index - 1]!)!);

/** Without a header, a table shows by a column of words beside one of times, or beside nothing but numbers. */
function guessHeader(rows: string[][]): string[] | undefined {
  const holds = (column: number, test: (cell: string) => boolean): boolean =>
    rows.every((row) => test(row[column] ?? ''));
  const columns = [...(rows[0] ?? []).keys()];
  const isTime = (cell: string): boolean =>
    /\D/.test(cell) && (parseDuration(cell) ?? parseClock(cell)) !== undefined;
  const time =
    columns.findLast((column) => holds(column, isTime)) ??
    columns.findLast((column) => column > 0 && holds(column, (cell) => /^\d{1,3}$/.test(cell)));
  const [title, notes] = columns.filter((column) => holds(column, isWords));
  const isBare =
    columns.length > 1 &&
    // Empty cells before the words are a list's indentation.
    holds(0, Boolean) &&
    columns.every((column) => column === title || holds(column, (cell) => /^\d*$/.test(cell)));
  if ((time === undefined && !isBare) || title === undefined || rows.length < 2) return undefined;
  const names = { [title]: 'title', [notes ?? -1]: 'notes', [time ?? -1]: 'time' };
  return columns.map((column) => names[column] ?? '');
}

/** Nothing if the rows are no running order. */
export function readTable(table: string[][]): OutlineItem[] | undefined {
  const top = table.slice(0, HEADER_ROWS).findIndex((cells, index) => {
    const names = cells.map(nameOf).filter(Boolean);
    const known = names.filter((name) =>
      [...TITLES, DESCRIPTION, DURATION, START, LINK].some((column) => column.test(name)),
    );
    const hasTitle = TITLES.some((title) => names.some((name) => title.test(name)));
    const isEven = table.slice(index).every(({ length }) => length === cells.length);
    return (
      hasTitle && cells.length > 1 && !cells.some((cell) => /\d/.test(cell)) && (known.length > 1 || isEven)
    );
  });
  const names = top < 0 ? guessHeader(table) : table[top]!.map(nameOf);
  if (!names) return undefined;
  const columnsOf = (pattern: RegExp): number[] =>
    names.flatMap((name, column) => (pattern.test(name) ? column : []));
  const body = table
    .slice(top + 1)
    .filter(
      (cells) =>
        !cells.slice(0, 3).some((cell) => NO_ITEM.test(cell.trim())) || cells.filter(isWords).length > 1,
    );
  // "Item" may number the rows.
  const titles = TITLES.flatMap(columnsOf).filter((column) => body.some((cells) => isWords(cells[column])));
  const texts = [...titles, ...columnsOf(DESCRIPTION)];
  const rows = body.filter((cells) => titles.some((column) => cells[column]?.trim()));

  const [time = -1] = [...columnsOf(DURATION), ...columnsOf(START)];
  const times = rows.map((cells) => cells[time] ?? '');
  const name = names[time] ?? '';
  const lengths = lengthsFrom(times, START.test(name) && rises(times), /min/.test(name) ? 60 : 1);
  return rows.map((cells, index) => {
    const [title, ...notes] = texts
      .map((column) => withoutMarkup((cells[column] ?? '').slice(0, LONGEST_LINE)))
      .filter(({ text }) => text);
    return {
      title: title?.text ?? '',
      description: notes.map(({ text }) => text).join('. '),
      url: webAddress(cells[columnsOf(LINK)[0] ?? -1]?.trim()) ?? title?.url,
      duration: lengths[index],
    };
  });
}

function rowsOf(text: string, delimiter: string): string[][] {
  try {
    const lines =
      delimiter === '|'
        ? text
            .split('\n')
            .filter((line) => line.includes('|'))
            .join('\n')
        : text;
    return parseRows(lines, delimiter).map(({ cells }) => cells);
  } catch {
    return [];
  }
}

/** Nothing if the text is no table. */
export function readRunningOrder(text: string): OutlineItem[] | undefined {
  for (const delimiter of DELIMITERS.filter((mark) => text.includes(mark))) {
    const rows = rowsOf(text, delimiter);
    const items = readTable(rows);
    // A header alone is an empty running order, and no list of one item.
    if (items?.length || (items && rows.length === 1)) return items;
  }
  return undefined;
}
