import { createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { SegueError } from '../core/errors.ts';
import { withFile } from '../files/file-error.ts';
import { StatusError } from './faults.ts';
import { type RequestOptions, request } from './http.ts';
import { type RetryOptions, withRetries } from './retry.ts';
import { withoutPassword } from './url.ts';

export interface DownloadOptions extends RetryOptions, Pick<RequestOptions, 'guard' | 'token' | 'timeoutMs'> {
  maxBytes: number;
  /** The address always gives the same bytes, so whatever is at the path already is their beginning. */
  immutable?: boolean;
}

export function tooLarge(name: string, maxBytes: number): SegueError {
  const limit = `${Math.round(maxBytes / 2 ** 20)} MB`;
  return new SegueError('limit', `${name} is over ${limit}, the limit for its kind; choose another.`);
}

/** One download, which remembers enough between tries to carry on where it stopped. */
class Transfer {
  mediaType = '';
  #done = 0;
  /** The headers with which to ask for the rest. Without any, a second answer could be other audio: adverts vary. */
  #sameVersion?: { 'if-range'?: string };
  readonly #url: string;
  readonly #path: string;
  readonly #options: DownloadOptions;

  constructor(url: string, path: string, options: DownloadOptions) {
    this.#url = url;
    this.#path = path;
    this.#options = options;
    if (options.immutable) this.#sameVersion = {};
  }

  /** The bytes that another try needn't fetch again. */
  get kept(): number {
    return this.#sameVersion ? this.#done : 0;
  }

  async attempt(): Promise<void> {
    const kept = (this.#sameVersion && (await stat(this.#path).catch(() => undefined))?.size) ?? 0;
    const rest = kept > 0 && { ...this.#sameVersion, range: `bytes=${kept}-` };
    const headers = { 'accept-encoding': 'identity', ...rest };
    const response = await request(this.#url, { ...this.#options, headers });
    try {
      await this.#save(response, this.#offsetOf(response, kept));
    } finally {
      response.destroy();
    }
  }

  /** Where in the file the answer's body belongs. It throws for an answer that holds none of the file. */
  #offsetOf({ statusCode = 0, headers }: IncomingMessage, kept: number): number {
    if (statusCode === 200) {
      const validator = headers.etag?.startsWith('"') ? headers.etag : headers['last-modified'];
      const sameVersion = this.#options.immutable ? {} : validator ? { 'if-range': validator } : undefined;
      this.#sameVersion = headers['content-encoding'] ? undefined : sameVersion;
      this.mediaType = headers['content-type']?.split(';')[0]?.trim().toLowerCase() ?? '';
      return 0;
    }
    if (kept === 0 || (statusCode !== 206 && statusCode !== 416)) throw new StatusError(statusCode, headers);
    const [, first, last, size] = /^bytes (\d+)-(\d+)\/(\d+)$/.exec(headers['content-range'] ?? '') ?? [];
    // Some servers ignore If-Range, and send a part of whichever version they have now.
    const asked = this.#sameVersion?.['if-range'];
    const given = asked?.startsWith('"') ? headers.etag : headers['last-modified'];
    const isOtherVersion = asked && given && given !== asked;
    if (Number(first) === kept && Number(last) + 1 === Number(size) && !isOtherVersion) return kept;
    this.#sameVersion = undefined;
    throw new Error('the server sent another part than was asked for');
  }

  async #save(response: IncomingMessage, offset: number): Promise<void> {
    const { name: subject = withoutPassword(this.#url), maxBytes, signal, onProgress } = this.#options;
    // Some hosts compress feeds whether or not they were asked to.
    const zipped = response.headers['content-encoding'] === 'gzip';
    const total = (!zipped && offset + Number(response.headers['content-length'])) || undefined;
    this.#done = offset;
    const count = (bytes: number): void => {
      this.#done += bytes;
      if (Math.max(this.#done, total ?? 0) > maxBytes) throw tooLarge(subject, maxBytes);
      onProgress?.({ stage: 'download', subject, done: this.#done, total });
    };
    async function* counted(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
      for await (const chunk of chunks) {
        count(chunk.length);
        yield chunk;
      }
    }
    count(0);
    const file = createWriteStream(this.#path, { flags: offset > 0 ? 'r+' : 'w', start: offset });
    const decoder = zipped ? createGunzip() : new PassThrough();
    await withFile('write', this.#path, () => pipeline(response, decoder, counted, file, { signal }));
  }
}

/**
 * Streams `url` into `path`, and returns its media type. After a fault that may pass, it waits and tries
 * again, from where it stopped if the server allows. On failure `path` may hold a part of the file.
 */
export async function download(url: string, path: string, options: DownloadOptions): Promise<string> {
  const transfer = new Transfer(url, path, options);
  await withRetries(
    url,
    options,
    () => transfer.attempt(),
    () => transfer.kept,
  );
  return transfer.mediaType;
}
