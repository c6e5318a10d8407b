import { rename } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { SegueError } from '../../core/errors.ts';
import type { Task } from '../../core/task.ts';
import { MAX_TEXT_BYTES } from '../../core/text.ts';
import { isMediaPath } from '../../files/episodes.ts';
import { makeScratchFolder, removeScratchFolder } from '../../files/scratch.ts';
import { type AddressGuard, PrivateAddressError } from '../../net/address-guard.ts';
import { download } from '../../net/download.ts';
import { withoutPassword } from '../../net/url.ts';

/** About a day of CD-quality WAV. */
const MAX_MEDIA_BYTES = 16 * 2 ** 30;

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
function extensionFor(url: string, mediaType: string): string {
  const written = extname(new URL(url).pathname).toLowerCase();
  const known = isMediaPath(`name${written}`) || Object.values(EXTENSIONS).includes(written);
  return known ? written : (Object.hasOwn(EXTENSIONS, mediaType) && EXTENSIONS[mediaType]) || '.mp3';
}

function advise(fault: unknown): string | undefined {
  return fault instanceof PrivateAddressError
    ? 'for a feed file of your own, add --allow-private'
    : undefined;
}

/** Temporary copies of things on the web. They are removed by `dispose`. */
export class Downloads {
  readonly #urls = new Map<string, string>();
  readonly #task: Task;
  #folder?: string;

  constructor(task: Task) {
    this.#task = task;
  }

  /** Returns the copy's path. Fetched one at a time, no two copies share a stem. */
  async fetch(url: string, kind: 'media' | 'text', guard: AddressGuard): Promise<string> {
    this.#folder ??= await makeScratchFolder();
    const stem = join(this.#folder, String(this.#urls.size));
    const maxBytes = kind === 'media' ? MAX_MEDIA_BYTES : MAX_TEXT_BYTES;
    const extension = extensionFor(
      url,
      await download(url, stem, { ...this.#task, maxBytes, guard, advise }),
    );
    const path = stem + (kind === 'text' && isMediaPath(`name${extension}`) ? '.txt' : extension);
    await rename(stem, path);
    this.#urls.set(path, withoutPassword(url));
    return path;
  }

  /** Puts URLs in place of their copies' paths, which mean nothing to the user. */
  reword(message: string): string {
    return [...this.#urls].reduce((text, [path, url]) => text.replaceAll(path, () => url), message);
  }

  /** Runs `work`, and rewords the error that it throws. */
  async reworded<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (cause) {
      if (!(cause instanceof SegueError)) throw cause;
      throw new SegueError(cause.code, this.reword(cause.message), { cause: cause.cause });
    }
  }

  async dispose(): Promise<void> {
    if (this.#folder) await removeScratchFolder(this.#folder);
  }
}
