import { isAscii, isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { SegueError } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import { checkPlainText, checkTextSize, countMatches, MAX_TEXT_BYTES } from '../core/text.ts';
import { adviceFor, ENCODING } from '../core/value-types.ts';
import { withFile } from './file-error.ts';

export interface ReadOptions extends Task {
  /** The encoding of text that is not UTF-8, such as `windows-1252`. */
  encoding?: string;
}

const DECLARES_UTF8 = /^\ufeff|^\s*<[\s\S]{0,1000}?(?:encoding|charset)\s*=\s*["']?utf-8/i;

/** Names the line and the word in which the decoder left its first replacement character. */
function describeDamage(text: string, encoding: string, name: string): string {
  const at = text.indexOf('\ufffd');
  const line = countMatches(text.slice(0, at), /\n/g) + 1;
  const [word] = /\p{L}*\ufffd[\p{L}\ufffd]*/u.exec(text.slice(Math.max(0, at - 20), at + 20))!;
  return `Line ${line} of ${name} is not ${encoding}, in "${word}"`;
}

/** Whether bytes are UTF-8 but for a few. Text in a legacy encoding forms UTF-8's sequences only by chance. */
function areStrays(bytes: Buffer, text: string): boolean {
  const bad = countMatches(text, /\ufffd/g);
  const good = countMatches(text, /[^\p{ASCII}\ufffd]/gu);
  const head = bytes.toString('utf8', 0, 1024);
  // Recognisers cut letters in two between the tokens of their JSON.
  const saysSo = DECLARES_UTF8.test(head) || (good > 0 && /^\s*\{/.test(head));
  return bad <= (saysSo ? 2 + good + bytes.length / 10_000 : good / 2);
}

/**
 * Decodes UTF-8, or the encoding that a byte-order mark, the caller or an XML or HTML declaration names, and refuses
 * bytes that don't fit it. Nothing is guessed: the same bytes are other letters in each legacy encoding.
 */
export async function decodeText(bytes: Buffer, name: string, options: ReadOptions = {}): Promise<string> {
  const { decodeBuffer, getEncoding } = await import('encoding-sniffer');
  const given = options.encoding;
  if (given && !ENCODING.accepts(given))
    throw new SegueError('usage', `"${given}" is no encoding. ${adviceFor(ENCODING)}`);
  const isPlainlyUtf8 = isUtf8(bytes) && !isAscii(bytes);
  // One run reads many files, Segue's own among them, and the caller's name is for the others.
  const labels = { defaultEncoding: 'UTF-8', userEncoding: given && isPlainlyUtf8 ? 'UTF-8' : given };
  const [text, encoding] = [decodeBuffer(bytes, labels), getEncoding(bytes, labels)];
  checkPlainText(text, name);
  if (encoding !== 'UTF-8' && isPlainlyUtf8) {
    const cause = `${name} is saved as UTF-8, but declares another encoding near its start`;
    throw new SegueError('input', `${cause}; change that declaration to UTF-8, or add --encoding utf-8.`);
  }
  // A valid file may hold the replacement character itself, as recognisers' transcripts do.
  if (!text.includes('\ufffd') || isUtf8(bytes)) return text;
  if (text.includes('\0'))
    throw new SegueError('input', `${name} is not text; check that it is the right file.`);
  const damage = describeDamage(text, encoding, name);
  if (encoding !== 'UTF-8' || !(given || areStrays(bytes, text))) {
    const advice =
      'save it as UTF-8 (in Excel, "CSV UTF-8"), or name its encoding, as in --encoding windows-1252';
    throw new SegueError(
      'input',
      `${damage}, so the file is damaged or in another encoding, such as "ANSI"; ${advice}.`,
    );
  }
  options.onWarning?.({ code: 'stray-bytes', message: `${damage}; such bytes were read as "\ufffd".` });
  return text;
}

/** Reads a text file, or a pipe, of at most `MAX_TEXT_BYTES`. `name` is what messages call it. */
export async function readText(path: string, options: ReadOptions = {}, name = path): Promise<string> {
  const chunks: Buffer[] = await withFile('read', path, () =>
    createReadStream(path, { end: MAX_TEXT_BYTES, highWaterMark: 2 ** 18 }).toArray(),
  );
  checkTextSize(
    chunks.reduce((size, chunk) => size + chunk.length, 0),
    name,
  );
  return decodeText(Buffer.concat(chunks), name, options);
}
