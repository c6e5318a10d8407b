import { SegueError } from './errors.ts';
import type { Task } from './task.ts';

export interface ParseOptions extends Task {
  /** The episode's length in seconds. It settles times that can be read in two ways. */
  duration?: number;
}

/** The largest text file that Segue reads. A day of speech, with every word timed, takes about half of it. */
export const MAX_TEXT_BYTES = 64 * 2 ** 20;

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's codes open with an escape
const TERMINAL_CODE = /\x1b\[[\d;:?]*[A-Za-z]/g;

/** Files that people take for text, by how they open. */
const DOCUMENTS: [RegExp, string][] = [
  [/^%PDF-/, 'a PDF document'],
  [/^\{\\rtf/, 'an RTF document'],
  [/^PK\p{Cc}{2}/u, 'a Word document, a spreadsheet or an archive'],
];

/** Refuses a document whose layout would be read as words. */
export function checkPlainText(text: string, name: string): void {
  const kind = DOCUMENTS.find(([opening]) => opening.test(text))?.[1];
  if (kind) throw new SegueError('input', `${name} is ${kind}; save it as plain text.`);
}

export function countMatches(text: string, pattern: RegExp, most = Number.POSITIVE_INFINITY): number {
  const search = new RegExp(pattern);
  let count = 0;
  while (count < most && search.test(text)) count++;
  return count;
}

/** Text that was saved from a terminal may be in colour. */
export function withoutColours(text: string): string {
  return text.includes('\x1b[') ? text.replace(TERMINAL_CODE, '') : text;
}

/** Refuses text past the limit. `size` counts bytes or characters. */
export function checkTextSize(size: number, name: string): void {
  if (size <= MAX_TEXT_BYTES) return;
  throw new SegueError(
    'limit',
    `${name} is over ${MAX_TEXT_BYTES / 2 ** 20} MB, the limit for a text file; check that it is the right file, or split it.`,
  );
}

/** How many of its smallest parts a kind of text may have. A parser's memory grows with those, not with bytes. */
export interface PartLimit {
  /** A global pattern that matches once for each part. */
  pattern: RegExp;
  millions: number;
  /** What messages call the parts. */
  parts: string;
}

/** Refuses text past `limit`, before a parser runs out of memory on it. */
export function checkPartCount(text: string, name: string, { pattern, millions, parts }: PartLimit): void {
  const most = millions * 1e6;
  if (text.length <= most || countMatches(text, pattern, most + 1) <= most) return;
  const cause = `${name} has over ${millions} million ${parts}, the limit for such a file`;
  throw new SegueError('limit', `${cause}; check that it is the right file, or split it.`);
}

/** A path's last part, whichever system wrote it. */
export function fileNameOf(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

/** In lower case, with its dot; empty if there is none. */
export function extensionOf(path: string): string {
  return /(?<=.)\.[^.]*$/.exec(fileNameOf(path))?.[0].toLowerCase() ?? '';
}
