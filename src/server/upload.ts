import { createWriteStream } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { dirname, extname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Busboy } from '@fastify/busboy';
import filenamify from 'filenamify';
import { withFile } from '../files/file-error.ts';
import { makeFolder } from '../files/folders.ts';
import { truncateUtf8 } from '../media/bytes.ts';
import { Refusal } from './problems.ts';

/** An upload that stops for this long gives up its place. */
const IDLE_MS = 60_000;

/** The parts that a form may have, and what each holds. `file` is always required. */
export type Parts<Name extends string> = Record<'file' | Name, string>;

/** Describes an upload to OpenAPI. It is no Zod schema, since validating one would read it into memory. */
export function formBody(parts: Parts<never>) {
  const part = (description: string) => ({ type: 'string' as const, format: 'binary', description });
  const properties = Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, part(text)]));
  const schema = { type: 'object' as const, properties, required: ['file'] };
  return { required: true, content: { 'multipart/form-data': { schema } } };
}

/** A name that every file system takes, and that can't leave its folder or hide. */
export function safeName(name: string): string {
  const plain = filenamify(name, { replacement: '_', maxLength: 1000 }).replace(/^[.\s]+/, '');
  const extension = extname(plain).length <= 8 ? extname(plain) : '';
  const stem = truncateUtf8(plain.slice(0, plain.length - extension.length), 180);
  return (stem || 'upload') + extension;
}

function store(stream: Readable, path: string, signal: AbortSignal): Promise<void> {
  // The form may fail while the folder is being made; `pipeline` then reports it.
  stream.on('error', () => {});
  return withFile('write', path, async () => {
    await makeFolder(dirname(path));
    await pipeline(stream, createWriteStream(path), { signal });
  });
}

/** Streams a form's files to `folder/<part>/<file name>`, and returns their paths. The caller removes them. */
export async function receiveFiles<Name extends string>(
  request: IncomingMessage,
  parts: Parts<Name>,
  folder: string,
  maxBytes: number,
): Promise<{ file: string } & Partial<Record<Name, string>>> {
  const tooLarge = new Refusal(
    413,
    'limit',
    `The upload is over this server's limit of ${maxBytes / 1e6} MB; send a smaller file or raise --max-upload.`,
  );
  const advice = `send files as ${Object.keys(parts).join(', ')}, as in curl -F file=@episode.mp3`;
  const wrongForm = (cause: string): Refusal => new Refusal(400, 'usage', `The form ${cause}; ${advice}.`);
  const type = request.headers['content-type'] ?? '';
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge;
  if (!/^multipart\/form-data;.*boundary=\S/i.test(type)) {
    throw new Refusal(415, 'usage', `The body is not multipart/form-data; ${advice}.`);
  }

  const form = new Busboy({ headers: { 'content-type': type }, limits: { fieldSize: 1 } });
  const paths: Record<string, string> = {};
  const writes: Promise<void>[] = [];
  const stop = new AbortController();
  let bytes = 0;
  await new Promise<void>((resolve) => {
    const fail = (reason: unknown): void => {
      stop.abort(reason);
      request.unpipe(form).resume();
      resolve();
    };
    form.on('file', (name, stream, fileName) => {
      if (!Object.hasOwn(parts, name) || name in paths) return fail(wrongForm(`has an extra part "${name}"`));
      paths[name] = join(folder, name, safeName(fileName ?? ''));
      writes.push(store(stream, paths[name], stop.signal).catch(fail));
    });
    form.on('field', (name) => fail(wrongForm(`has a text part "${name}", and options go in the query`)));
    form.on('error', () => fail(wrongForm('is damaged or cut short')));
    form.on('finish', resolve);
    request.on('error', () => fail(wrongForm('is cut short')));
    request.setTimeout(IDLE_MS, () => request.destroy(new Error('idle')));
    request.pipe(form);
    request.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > maxBytes) fail(tooLarge);
    });
  });
  await Promise.all(writes);
  request.socket?.setTimeout(0);
  stop.signal.throwIfAborted();
  if (!paths.file) throw wrongForm('has no part named "file"');
  return paths as { file: string } & Partial<Record<Name, string>>;
}
