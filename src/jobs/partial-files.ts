import { dirname } from 'node:path';
import { removeStaleDrafts } from '../files/atomic.ts';
import type { Job } from './job.ts';
import { receiptsFolder } from './receipts.ts';

/** Removes the half-written files that killed runs left where `jobs` write. Newer ones may be in use. */
export async function removePartialFiles(jobs: readonly Job[], olderThan: Date): Promise<void> {
  const targets = jobs.flatMap(({ input, output, embed }) => [output?.path, embed && input]);
  const folders = new Set(targets.filter((path) => typeof path === 'string').map((path) => dirname(path)));
  for (const folder of [...folders].flatMap((path) => [path, receiptsFolder(path)])) {
    await removeStaleDrafts(folder, olderThan);
  }
}
