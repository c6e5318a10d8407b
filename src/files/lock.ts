import { type FileHandle, open, realpath, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Task } from '../core/task.ts';
import { whenFree } from './busy.ts';
import { digest } from './digest.ts';
import { withFile } from './file-error.ts';
import { makeFolder } from './folders.ts';

const POLL_MS = 25;

/** Waits for the system's lock on the file at `path`. The system frees it when its holder ends, however it ends. */
async function acquire(path: string, { signal }: Task): Promise<FileHandle | undefined> {
  const { tryLock } = await import('fs-native-extensions');
  for (;;) {
    // Windows locks only a file that is open for reading too.
    const file = await whenFree(() => open(path, 'a+'));
    try {
      // The last holder removes the file, and a lock on a removed one keeps nobody out.
      const isLocked = tryLock(file.fd);
      if (isLocked && (await file.stat()).ino === (await stat(path).catch(() => undefined))?.ino) return file;
    } catch {
      // Some network disks have no locks.
      await file.close();
      return undefined;
    }
    await file.close();
    await setTimeout(POLL_MS);
    signal?.throwIfAborted();
  }
}

/**
 * Has runs that check and then replace `path` take turns, in any process, so that each sees what the last one
 * wrote. The lock is a file beside it, since Windows can't replace a file that is open.
 */
export async function withLock<Result>(
  path: string,
  task: Task,
  work: () => Promise<Result>,
): Promise<Result> {
  const old = await stat(path).catch(() => undefined);
  if (old && !old.isFile()) return work();
  const target = old ? await realpath(path) : path;
  // Some disks take two spellings for one name.
  const name = digest([basename(target).normalize().toLowerCase()]).slice(0, 12);
  const lockPath = join(dirname(target), `.segue-${name}.lock`);
  const lock = await withFile('write', path, async () => {
    await makeFolder(dirname(target));
    return acquire(lockPath, task);
  });
  try {
    return await work();
  } finally {
    await rm(lockPath).catch(() => {});
    await lock?.close();
  }
}
