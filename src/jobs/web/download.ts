import { createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { IncomingMessage } from 'node:http';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import { messageOf, SegueError } from '../../core/errors.ts';
import type { Task } from '../../core/task.ts';
import { withFile } from '../../files/file-error.ts';
import { withoutPassword } from '../job.ts';
import { AddressGuard } from './address-guard.ts';
import { get } from './http.ts';
import { PermanentError } from './permanent-error.ts';

const ATTEMPTS = 4;
const MAX_WAIT_MS = 10 * 60_000;
const TEMPORARY_STATUSES = [408, 425, 429, 500, 502, 503, 504];

export interface DownloadOptions extends Task {
  maxBytes: number;
  /** Default: one that lets the first request go anywhere. */
  guard?: AddressGuard;
  /** How long the server may stay silent. Default: 30 s. */
  timeoutMs?: number;
  /** The first wait before another try. Each one after is twice as long. Default: 1 s. */
  backOffMs?: number;
}

/** The server asked for another try, perhaps after a stated time. */
class BusyError extends Error {
  readonly waitMs: number;

  constructor({ statusCode, headers: { 'retry-after': after = '' } }: IncomingMessage) {
    super(`HTTP ${statusCode}`);
    this.waitMs = /^\d+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now() || 0;
  }
}

/** One download, which remembers enough between tries to carry on where it stopped. */
class Transfer {
  mediaType = '';
  /** The most bytes that any try has reached. */
  furthest = 0;
  /** Names the version being fetched. Without one, a second answer could be other audio: adverts vary. */
  #validator?: string;
  readonly #url: string;
  readonly #path: string;
  readonly #options: DownloadOptions;
  readonly #guard: AddressGuard;

  constructor(url: string, path: string, options: DownloadOptions) {
    this.#url = url;
    this.#path = path;
    this.#options = options;
    this.#guard = options.guard ?? new AddressGuard();
  }

  get resumable(): boolean {
    return this.#validator !== undefined;
  }

  async attempt(): Promise<void> {
    const { signal, timeoutMs = 30_000 } = this.#options;
    const kept = this.#validator ? ((await stat(this.#path).catch(() => undefined))?.size ?? 0) : 0;
    const headers = {
      'user-agent': 'Segue',
      ...(kept > 0 && { range: `bytes=${kept}-`, 'if-range': this.#validator! }),
    };
    const response = await get(this.#url, { guard: this.#guard, headers, timeoutMs, signal });
    try {
      await this.#save(response, this.#offsetOf(response, kept));
    } finally {
      response.destroy();
    }
  }

  /** Where in the file the answer's body belongs. It throws for an answer that holds none of the file. */
  #offsetOf(response: IncomingMessage, kept: number): number {
    const { statusCode = 0, headers } = response;
    if (statusCode === 200) {
      const strongTag = headers.etag?.startsWith('"') ? headers.etag : undefined;
      this.#validator = headers['content-encoding'] ? undefined : (strongTag ?? headers['last-modified']);
      this.mediaType = headers['content-type']?.split(';')[0]?.trim().toLowerCase() ?? '';
      return 0;
    }
    if (kept > 0 && (statusCode === 206 || statusCode === 416)) {
      const [, first, last, size] = /^bytes (\d+)-(\d+)\/(\d+)$/.exec(headers['content-range'] ?? '') ?? [];
      if (Number(first) === kept && Number(last) + 1 === Number(size)) return kept;
      this.#validator = undefined;
      throw new Error('the server sent another part than was asked for');
    }
    throw TEMPORARY_STATUSES.includes(statusCode)
      ? new BusyError(response)
      : new PermanentError(`HTTP ${statusCode}`);
  }

  async #save(response: IncomingMessage, offset: number): Promise<void> {
    const { maxBytes, signal, onProgress } = this.#options;
    const subject = withoutPassword(this.#url);
    // Some hosts compress feeds whether or not they were asked to.
    const zipped = response.headers['content-encoding'] === 'gzip';
    const total = (!zipped && offset + Number(response.headers['content-length'])) || undefined;
    let done = offset;
    const count = (bytes: number): void => {
      done += bytes;
      if (Math.max(done, total ?? 0) > maxBytes) {
        const limit = `${Math.round(maxBytes / 2 ** 20)} MB`;
        throw new SegueError(
          'limit',
          `${subject} is over ${limit}, the limit for its kind; check the address.`,
        );
      }
      this.furthest = Math.max(this.furthest, done);
      onProgress?.({ stage: 'download', subject, done, total });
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
  const { signal, backOffMs = 1000 } = options;
  const transfer = new Transfer(url, path, options);
  for (let failures = 0; ; ) {
    const reached = transfer.furthest;
    try {
      await transfer.attempt();
      return transfer.mediaType;
    } catch (cause) {
      signal?.throwIfAborted();
      if (cause instanceof SegueError) throw cause;
      // A try that got further doesn't count against a long download on a poor line.
      failures = transfer.resumable && transfer.furthest > reached ? 1 : failures + 1;
      const waitMs = Math.max(backOffMs * 2 ** (failures - 1), cause instanceof BusyError ? cause.waitMs : 0);
      if (cause instanceof PermanentError || failures === ATTEMPTS || waitMs > MAX_WAIT_MS) {
        const reason = messageOf(cause instanceof AggregateError ? cause.errors[0] : cause);
        const advice =
          cause instanceof BusyError ? 'try again later' : 'check the address and the connection';
        throw new SegueError('network', `Can't download ${withoutPassword(url)} (${reason}); ${advice}.`, {
          cause,
        });
      }
      await setTimeout(waitMs, undefined, { signal });
    }
  }
}
