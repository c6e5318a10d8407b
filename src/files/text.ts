import { isAscii, isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { SegueError } from '../core/errors.ts';
import { withFile } from './file-error.ts';

/** The largest text file that Segue reads. A day of speech, with every word timed, takes about half of it. */
export const MAX_TEXT_BYTES = 64 * 2 ** 20;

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

function countMatches(text: string, pattern: RegExp, most = Number.POSITIVE_INFINITY): number {
  const search = new RegExp(pattern);
  let count = 0;
  while (count < most && search.test(text)) count++;
  return count;
}

/** Names the line and the word in which the decoder left its first replacement character. */
function undecodable(text: string, encoding: string, name: string): SegueError {
  if (text.includes('\0'))
    return new SegueError('input', `${name} is not text; check that it is the right file.`);
  const at = text.indexOf('\ufffd');
  const line = countMatches(text.slice(0, at), /\n/g) + 1;
  const [word] = /\p{L}*\ufffd[\p{L}\ufffd]*/u.exec(text.slice(Math.max(0, at - 20), at + 20))!;
  const cause = `Line ${line} of ${name} is not ${encoding}, in "${word}", so the file is damaged or in another encoding, such as "ANSI"`;
  return new SegueError('input', `${cause}; save it as UTF-8 (in Excel, "CSV UTF-8").`);
}

/**
 * Decodes UTF-8, or the encoding that a byte-order mark or an XML or HTML declaration names, and refuses bytes
 * that don't fit it. Nothing is guessed: the same bytes are other letters in each legacy encoding.
 */
export async function decodeText(bytes: Buffer, name: string): Promise<string> {
  const { decodeBuffer, getEncoding } = await import('encoding-sniffer');
  const options = { defaultEncoding: 'UTF-8' };
  const [text, encoding] = [decodeBuffer(bytes, options), getEncoding(bytes, options)];
  checkPlainText(text, name);
  // A valid file may hold the replacement character itself, as recognisers' transcripts do.
  if (text.includes('\ufffd') && !isUtf8(bytes)) throw undecodable(text, encoding, name);
  if (encoding !== 'UTF-8' && isUtf8(bytes) && !isAscii(bytes)) {
    const cause = `${name} is saved as UTF-8, but declares another encoding near its start`;
    throw new SegueError('input', `${cause}; change that declaration to UTF-8, in a copy if need be.`);
  }
  return text;
}

/** Text that was saved from a terminal may be in colour. */
export function withoutColours(text: string): string {
  return text.includes('\x1b[') ? stripVTControlCharacters(text) : text;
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

/** Reads a text file, or a pipe, of at most `MAX_TEXT_BYTES`. `name` is what messages call it. */
export async function readText(path: string, name = path): Promise<string> {
  const chunks: Buffer[] = await withFile('read', path, () =>
    createReadStream(path, { end: MAX_TEXT_BYTES, highWaterMark: 2 ** 18 }).toArray(),
  );
  checkTextSize(
    chunks.reduce((size, chunk) => size + chunk.length, 0),
    name,
  );
  return decodeText(Buffer.concat(chunks), name);
}
