import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { create as attachment } from 'content-disposition';
import { withFile } from '../files/file-error.ts';

export function bodyOf(blocks: AsyncIterable<Buffer>): ReadableStream {
  return Readable.toWeb(Readable.from(blocks, { objectMode: false })) as ReadableStream;
}

/** Streams the file at `path` as a download called `name`. */
export async function fileResponse(path: string, name: string): Promise<Response> {
  const { size } = await withFile('read', name, () => stat(path));
  const headers = {
    'Content-Type': 'application/octet-stream',
    'Content-Length': String(size),
    'Content-Disposition': attachment(name),
  };
  return new Response(bodyOf(createReadStream(path)), { headers });
}
