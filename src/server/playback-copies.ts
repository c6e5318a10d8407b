import { type FileHandle, open, readdir, rm, stat, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { replaceFile } from '../files/atomic.ts';
import { defaultCacheFolder } from '../files/cache-folder.ts';
import { digest, stampFile } from '../files/digest.ts';
import { makeScratchFolder, removeScratchFolder } from '../files/scratch.ts';

/** Each playback copy takes 173 MB of disk an hour, so only the latest few stay. */
export const MAX_COPIES = 3;

/** What to do with the open file of a copy. The callee closes it. */
export interface CopyUser {
  /** The copy is whole. */
  read(file: FileHandle): Promise<void>;
  /** The copy is empty, and is kept once this has filled it. */
  write(file: FileHandle): Promise<void>;
}

/** The drafts of killed servers go the same way. */
async function makeRoom(folder: string): Promise<void> {
  const copies = [];
  for (const name of await readdir(folder).catch(() => [])) {
    const found = await stat(join(folder, name)).catch(() => undefined);
    if (found) copies.push({ name, usedAt: found.mtimeMs });
  }
  for (const { name } of copies.sort((a, b) => b.usedAt - a.usedAt).slice(MAX_COPIES - 1)) {
    await rm(join(folder, name), { force: true });
  }
}

/** A file with no name, which the system reclaims even when the server is killed. */
async function openNameless(): Promise<FileHandle> {
  // The temporary folder is often held in memory.
  const folder = await makeScratchFolder(defaultCacheFolder());
  return open(join(folder, 'playback'), 'w+').finally(() => removeScratchFolder(folder));
}

/** Finds or starts the playback copy of `media` in `folder`. Without a folder, nothing is kept. */
export async function openCopy(media: string, folder: string | undefined, user: CopyUser): Promise<void> {
  if (!folder) return user.write(await openNameless());
  const path = join(folder, digest(['playback 1', media, await stampFile(media)]));
  const kept = await open(path).catch(() => undefined);
  if (kept) {
    await utimes(path, new Date(), new Date()).catch(() => {});
    return user.read(kept);
  }
  await makeRoom(folder);
  await replaceFile(path, async (draft) => user.write(await open(draft, 'w+')));
}
