import { type FileHandle, open, rm, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { replaceFile } from '../../files/atomic.ts';
import {
  type CacheParts,
  cacheLimit,
  defaultCacheFolder,
  filesByUse,
  trimFolders,
} from '../../files/cache-folder.ts';
import { digest, stampFile } from '../../files/digest.ts';
import { makeScratchFolder, removeScratchFolder } from '../../files/scratch.ts';

/** Each playback copy takes 173 MB of disk an hour, so only the latest few stay. */
export const MAX_COPIES = 3;

/** What to do with the open file of a copy. The callee closes it. */
export interface CopyUser {
  /** The copy is whole. */
  read(file: FileHandle): Promise<void>;
  /** The copy is empty, and is kept once this has filled it. */
  write(file: FileHandle): Promise<void>;
}

/** A file with no name, which the system reclaims even when the server is killed. */
async function openNameless(): Promise<FileHandle> {
  // The temporary folder is often held in memory.
  const folder = await makeScratchFolder(defaultCacheFolder());
  return open(join(folder, 'playback'), 'w+').finally(() => removeScratchFolder(folder));
}

/** Finds or starts the playback copy of `media`. Without a cache, nothing is kept. */
export async function openCopy(media: string, cache: CacheParts | undefined, user: CopyUser): Promise<void> {
  if (!cache) return user.write(await openNameless());
  const path = join(cache.playback, digest(['playback 1', media, await stampFile(media)]));
  const kept = await open(path).catch(() => undefined);
  if (kept) {
    await utimes(path, new Date(), new Date()).catch(() => {});
    return user.read(kept);
  }
  // The drafts of killed servers go the same way.
  for (const old of (await filesByUse(cache.playback)).slice(MAX_COPIES - 1))
    await rm(old.path, { force: true });
  await replaceFile(path, async (draft) => user.write(await open(draft, 'w+')));
  // A copy that doesn't fit loses its name, and plays on until it is closed.
  await trimFolders([cache.results, cache.playback], cacheLimit());
}
