import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { SegueError } from '../core/errors.ts';
import { withFile } from './file-error.ts';

/** The largest text file that Segue reads. A day of speech, with every word timed, takes about half of it. */
export const MAX_TEXT_BYTES = 64 * 2 ** 20;

/** Decodes UTF-8, UTF-16 with a byte-order mark, or Windows-1252, and drops the mark. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : 'windows-1252');
}

/** Refuses text past the limit. `size` counts bytes or characters. */
export function checkTextSize(size: number, name: string): void {
  if (size <= MAX_TEXT_BYTES) return;
  throw new SegueError(
    'limit',
    `${name} is over ${MAX_TEXT_BYTES / 2 ** 20} MB, the limit for a text file; check that it is the right file, or split it.`,
  );
}

/** Reads a text file, or a pipe, of at most `MAX_TEXT_BYTES`. */
export async function readText(path: string): Promise<string> {
  const chunks: Buffer[] = await withFile('read', path, () =>
    createReadStream(path, { end: MAX_TEXT_BYTES, highWaterMark: 2 ** 18 }).toArray(),
  );
  checkTextSize(
    chunks.reduce((size, chunk) => size + chunk.length, 0),
    path,
  );
  return decodeText(Buffer.concat(chunks));
}
