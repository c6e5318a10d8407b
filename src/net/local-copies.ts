import { createWriteStream } from 'node:fs';
import { rename } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { pipeline } from 'node:stream';
import { finished } from 'node:stream/promises';
import { SegueError } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import { MAX_TEXT_BYTES } from '../core/text.ts';
import { isMediaPath } from '../files/episodes.ts';
import { withFile } from '../files/file-error.ts';
import { makeScratchFolder, removeScratchFolder } from '../files/scratch.ts';
import { type AddressGuard, PrivateAddressError } from './address-guard.ts';
import { download, tooLarge } from './download.ts';
import { withoutPassword } from './url.ts';

/** For media, about a day of CD-quality WAV. */
const MAX_BYTES = { media: 16 * 2 ** 30, text: MAX_TEXT_BYTES };

type Kind = keyof typeof MAX_BYTES;

const EXTENSIONS: Record<string, string> = {
  'audio/mpeg': '.mp3',
  'audio/mp4': '.m4a',
  'audio/x-m4a': '.m4a',
  'audio/aac': '.aac',
  'audio/ogg': '.ogg',
  'audio/opus': '.opus',
  'audio/flac': '.flac',
  'audio/wav': '.wav',
  'audio/x-wav': '.wav',
  'audio/webm': '.webm',
  'video/mp4': '.mp4',
  'video/webm': '.webm',
  'text/vtt': '.vtt',
  'application/x-subrip': '.srt',
  'application/json': '.json',
  'text/html': '.html',
  'text/plain': '.txt',
};

/** The extension comes from Segue's own list, so that a remote name never reaches a path. */
function knownExtension(name: string): string {
  const written = extname(name).toLowerCase();
  return isMediaPath(`name${written}`) || Object.values(EXTENSIONS).includes(written) ? written : '';
}

function extensionFor(url: string, mediaType: string): string {
  const usual = Object.hasOwn(EXTENSIONS, mediaType) ? EXTENSIONS[mediaType]! : '.mp3';
  return knownExtension(new URL(url).pathname) || usual;
}

function advise(fault: unknown): string | undefined {
  return fault instanceof PrivateAddressError ? 'for an address of your own, add --allow-private' : undefined;
}

/** Temporary copies of things on the web or in memory. They are removed by `dispose`. */
export class LocalCopies {
  readonly #names = new Map<string, string>();
  readonly #task: Task;
  #folder?: string;

  constructor(task: Task) {
    this.#task = task;
  }

  /** Returns the copy's path. Fetched one at a time, no two copies share a stem. */
  async fetch(url: string, kind: Kind, guard: AddressGuard, limit = Infinity): Promise<string> {
    const stem = await this.#nextStem();
    const maxBytes = Math.min(limit, MAX_BYTES[kind]);
    const extension = extensionFor(
      url,
      await download(url, stem, { ...this.#task, maxBytes, guard, advise }),
    );
    const path = stem + (kind === 'text' && isMediaPath(`name${extension}`) ? '.txt' : extension);
    await rename(stem, path);
    this.#names.set(path, withoutPassword(url));
    return path;
  }

  /** Returns the copy's path. Without a known extension in `name`, the contents say what the file is. */
  async save(
    chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
    kind: Kind,
    name = kind === 'media' ? 'the input' : 'the transcript',
  ): Promise<string> {
    const path = (await this.#nextStem()) + knownExtension(name);
    async function* limited(): AsyncGenerator<Uint8Array> {
      let bytes = 0;
      for await (const chunk of chunks) {
        bytes += chunk.length;
        if (bytes > MAX_BYTES[kind]) throw tooLarge(name, MAX_BYTES[kind]);
        yield chunk;
      }
    }
    const { signal } = this.#task;
    const file = createWriteStream(path, { signal });
    // The file hears of every fault, and of an abort, for which the pipeline would wait on a stalled stream.
    pipeline(limited, file, () => {});
    await withFile('write', path, () => finished(file)).finally(() => signal?.throwIfAborted());
    this.#names.set(path, name);
    return path;
  }

  /** Puts URLs and names in place of their copies' paths, which mean nothing to the user. */
  reword(message: string): string {
    return [...this.#names].reduce((text, [path, name]) => text.replaceAll(path, () => name), message);
  }

  /** Runs `work`, and rewords the error that it throws. */
  async reworded<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (cause) {
      if (!(cause instanceof SegueError) || this.#names.size === 0) throw cause;
      throw new SegueError(cause.code, this.reword(cause.message), { cause: cause.cause });
    }
  }

  async dispose(): Promise<void> {
    if (this.#folder) await removeScratchFolder(this.#folder);
  }

  async #nextStem(): Promise<string> {
    this.#folder ??= await makeScratchFolder();
    return join(this.#folder, String(this.#names.size));
  }
}
