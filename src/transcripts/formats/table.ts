import { parse } from '#csv-parse';
import { parseCellTime } from '../../core/cell-time.ts';
import { messageOf, SegueError } from '../../core/errors.ts';
import type { Reading, TranscriptSource } from '../reader.ts';
import { findSegments, readSegments } from './segments.ts';

const TIME_COLUMN = /^(?:start|begin|time)[\w ()-]{0,16}$/i;
const END_COLUMN = /^(?:end|stop|dur)/i;
const TEXT_COLUMN = /^(?:text|transcript|body|content|sentence|utterance|caption)$/i;
/** Lines that may stand above the header. */
const TITLE_LINES = 10;

/** What separates the cells of `header`, if it has a cell for each of `columns`. */
function delimiterOf(header: string, columns = [TIME_COLUMN, TEXT_COLUMN]): string | undefined {
  return ['\t', ';', ','].find((delimiter) => {
    const cells = header.split(delimiter, 50).map((cell) => cell.replaceAll('"', '').trim());
    return columns.every((column) => cells.some((cell) => column.test(cell)));
  });
}

/** The other readers would take such a table's numbers for speech. */
function refuseTableWithoutText({ lines, name }: TranscriptSource): void {
  if (!delimiterOf(lines[0]!, [/^start(?:[ _]?time)?$/i, /^end(?:[ _]?time)?$/i])) return;
  throw new SegueError(
    'input',
    `${name} is a table with no "text" column; give that name to the column of speech.`,
  );
}

/** A clock time stays text, since a column's unit doesn't apply to it. */
function withNumbers(row: Record<string, string>): Record<string, string | number> {
  const cells = Object.entries(row).map(([column, cell]) => {
    const isNumber = (TIME_COLUMN.test(column) || END_COLUMN.test(column)) && !cell.includes(':');
    return [column, (isNumber ? parseCellTime(cell) : undefined) ?? cell];
  });
  return Object.fromEntries(cells);
}

/** CSV or TSV with a column of starts and one of text, from Whisper, Premiere Pro or a spreadsheet. */
export function readTable(source: TranscriptSource): Reading | undefined {
  const { lines, name } = source;
  const top = lines.slice(0, TITLE_LINES).findIndex((line) => delimiterOf(line));
  if (top < 0) {
    refuseTableWithoutText(source);
    return undefined;
  }
  const delimiter = delimiterOf(lines[top]!);
  // Whisper's own table counts milliseconds, and quotes nothing.
  const isWhisper = lines[top] === 'start\tend\ttext' && /^\d+\t\d{3,}\t/.test(lines[top + 1] ?? '');
  let json: unknown;
  try {
    json = parse<Record<string, string>>(lines.slice(top).join('\n'), {
      delimiter,
      columns: true,
      quote: !isWhisper && '"',
      relaxQuotes: true,
      relaxColumnCountLess: true,
      skipEmptyLines: true,
      skipRecordsWithEmptyValues: true,
    }).map(withNumbers);
  } catch (error) {
    const message = `${name} is a damaged table (${messageOf(error)}); put text that holds a separator in quotes.`;
    throw new SegueError('input', message, { cause: error });
  }
  return isWhisper
    ? { cues: findSegments(json, 1000) }
    : (readSegments({ name, lines: [], json }) ?? { cues: [] });
}
