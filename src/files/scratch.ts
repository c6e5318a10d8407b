import { rmSync } from 'node:fs';
import { mkdtemp, readdir, readlink, rm } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { digest } from './digest.ts';
import { systemCode, withFile } from './file-error.ts';
import { makeFolder } from './folders.ts';

const WHOLE = { recursive: true, force: true };
const folders = new Set<string>();

function removeOwnFolders(): void {
  for (const folder of folders) rmSync(folder, WHOLE);
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === 'ESRCH';
  }
}

/** Names the machine or container, since another that shares the disk has its own process ids. */
async function processSpace(): Promise<string> {
  return digest([hostname(), await readlink('/proc/self/ns/pid').catch(() => '')]).slice(0, 8);
}

/**
 * Makes a private folder in `parent`, which lasts until it is removed or the process exits. The folder of a
 * process that was killed goes when the next one is made there.
 */
export async function makeScratchFolder(parent = tmpdir()): Promise<string> {
  const prefix = `.segue-${await processSpace()}-`;
  for (const name of await readdir(parent).catch(() => [])) {
    if (!name.startsWith(prefix) || !hasEnded(Number.parseInt(name.slice(prefix.length), 10))) continue;
    // It may be another user's.
    await rm(join(parent, name), WHOLE).catch(() => {});
  }
  const folder = await withFile('write', parent, async () => {
    await makeFolder(parent);
    return mkdtemp(join(parent, `${prefix}${process.pid}-`));
  });
  if (folders.size === 0) process.on('exit', removeOwnFolders);
  folders.add(folder);
  return folder;
}

export async function removeScratchFolder(folder: string): Promise<void> {
  await rm(folder, WHOLE);
  folders.delete(folder);
  if (folders.size === 0) process.off('exit', removeOwnFolders);
}
