import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { open, readdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { SegueError } from '../core/errors.ts';
import { copyAttributes } from './attributes.ts';
import { whenFree } from './busy.ts';
import { withFile } from './file-error.ts';
import { makeFolder } from './folders.ts';

const drafts = new Set<string>();

function removeOwnDrafts(): void {
  for (const draft of drafts) rmSync(draft, { force: true });
}

/**
 * Has `write` make a draft beside `path`, then moves it into place, so that readers see the old file or
 * the new one. It follows a symbolic link and keeps the old file's permissions and extended attributes.
 * Windows can't replace a file that is open, so `write` must close whatever it opens.
 *
 * `confirm` may throw to keep the old file. It comes last, since other programs heed no lock of Segue's and
 * getting the draft onto the disk can take seconds.
 */
export function replaceFile(
  path: string,
  write: (draft: string) => Promise<void>,
  confirm?: () => Promise<unknown>,
): Promise<void> {
  return withFile('write', path, async () => {
    const old = await stat(path).catch(() => undefined);
    // Renaming over a device or a pipe, such as /dev/stdout, would destroy it.
    if (old && !old.isFile()) return write(path);

    const target = old ? await realpath(path) : path;
    const draft = join(dirname(target), `.segue-${randomBytes(6).toString('hex')}.tmp`);
    await makeFolder(dirname(target));
    if (drafts.size === 0) process.on('exit', removeOwnDrafts);
    drafts.add(draft);
    try {
      await write(draft);
      const file = await open(draft, 'r+');
      try {
        if (old) {
          // Only root may give a file away; anyone else's copy stays their own.
          await file.chown(old.uid, old.gid).catch(() => {});
          await copyAttributes(target, file);
          await file.chmod(old.mode);
        }
        await file.sync();
      } finally {
        await file.close();
      }
      await whenFree(async () => {
        await confirm?.();
        await rename(draft, target);
      });
    } finally {
      await rm(draft, { force: true });
      drafts.delete(draft);
      if (drafts.size === 0) process.off('exit', removeOwnDrafts);
    }
  });
}

export function writeFileAtomic(
  path: string,
  data: Parameters<typeof writeFile>[1],
  confirm?: () => Promise<unknown>,
): Promise<void> {
  return replaceFile(path, (draft) => writeFile(draft, data), confirm);
}

/** Whether writing to `path` would lose anything. An empty file, a device or a pipe has nothing to lose. */
export async function holdsData(path: string): Promise<boolean> {
  const old = await stat(path).catch(() => undefined);
  return Boolean(old?.isFile() && old.size > 0);
}

/** Refuses to lose a file at `path`, unless `force` is set. */
export async function checkReplacing(path: string, force = false): Promise<void> {
  if (force || !(await holdsData(path))) return;
  throw new SegueError('exists', `${path} already exists; add --force to replace it.`);
}

/** Removes the drafts and locks that killed processes left in `folder`. Newer ones may still be in use. */
export async function removeStaleDrafts(folder: string, olderThan: Date): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const draft =
      /^\.segue-[\da-f]+\.(tmp|lock)$/.test(name) && (await stat(join(folder, name)).catch(() => undefined));
    if (draft && draft.mtime < olderThan) await rm(join(folder, name)).catch(() => {});
  }
}
