import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { analyse } from 'chardet';
import { SegueError } from '../core/errors.ts';
import { sum } from '../core/statistics.ts';
import { withFile } from './file-error.ts';

/** The largest text file that Segue reads. A day of speech, with every word timed, takes about half of it. */
export const MAX_TEXT_BYTES = 64 * 2 ** 20;

/** How much text the detector sees, on each side of the first byte that isn't ASCII. */
const SAMPLE_BYTES = 2 ** 14;

function guessEncoding(bytes: Uint8Array): string {
  const first = bytes.findIndex((byte) => byte > 0x7f);
  const sample = bytes.subarray(Math.max(0, first - SAMPLE_BYTES), first + SAMPLE_BYTES);
  // The detector rules out UTF-8 for one broken byte, which would garble all the sound ones.
  const characters = new TextDecoder().decode(sample).match(/\P{ASCII}/gu)!;
  if (characters.filter((character) => character === '\ufffd').length * 2 <= characters.length)
    return 'utf-8';
  // It would take binary data for UTF-16, which the decoder knows by its byte-order mark anyway.
  return analyse(sample).find(({ name }) => !/^UTF|2022/.test(name))?.name ?? 'windows-1252';
}

/** Decodes UTF-8, UTF-16 with a byte-order mark, or an older encoding such as Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : guessEncoding(bytes));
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
  checkTextSize(sum(chunks.map(({ length }) => length)), path);
  return decodeText(Buffer.concat(chunks));
}
