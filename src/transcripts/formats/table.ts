import { parse } from 'csv-parse/sync';
import { messageOf, SegueError } from '../../core/errors.ts';
import type { Reading, Source } from '../reader.ts';
import { findSegments, readSegments } from './segments.ts';

const TIME_COLUMN = /^(?:start|begin|time)[\w ()-]{0,16}$/i;
const TEXT_COLUMN = /^(?:text|transcript|body|content|sentence|utterance|caption)$/i;
/** Lines that may stand above the header. */
const TITLE_LINES = 10;

function delimiterOf(header: string): string | undefined {
  return ['\t', ';', ','].find((delimiter) => {
    const cells = header.split(delimiter, 50).map((cell) => cell.replaceAll('"', '').trim());
    return cells.some((cell) => TIME_COLUMN.test(cell)) && cells.some((cell) => TEXT_COLUMN.test(cell));
  });
}

/** CSV or TSV with a column of starts and one of text, from Whisper, Premiere Pro or a spreadsheet. */
export function readTable({ lines, name }: Source): Reading | undefined {
  const top = lines.slice(0, TITLE_LINES).findIndex(delimiterOf);
  if (top < 0) return undefined;
  const delimiter = delimiterOf(lines[top]!);
  // Whisper's own table counts milliseconds, and quotes nothing.
  const isWhisper = lines[top] === 'start\tend\ttext' && /^\d+\t\d{3,}\t/.test(lines[top + 1] ?? '');
  let json: unknown;
  try {
    json = parse(lines.slice(top).join('\n'), {
      delimiter,
      columns: true,
      quote: !isWhisper && '"',
      relaxQuotes: true,
      relaxColumnCountLess: true,
      skipEmptyLines: true,
      skipRecordsWithEmptyValues: true,
    });
  } catch (error) {
    const message = `${name} is a damaged table (${messageOf(error)}); put text that holds a separator in quotes.`;
    throw new SegueError('input', message, { cause: error });
  }
  return isWhisper
    ? { cues: findSegments(json, 1000) }
    : (readSegments({ name, lines: [], json }) ?? { cues: [] });
}
