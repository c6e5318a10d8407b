import { readdir, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Job } from './job.ts';
import { receiptsFolder } from './receipts.ts';

/** The name that `replaceFile` gives a file until it is whole. */
const isDraft = (name: string): boolean => /^\.segue-[\da-f]+\.tmp$/.test(name);

/** Removes the half-written files that killed runs left where `jobs` write. Newer ones may be in use. */
export async function removeDrafts(jobs: readonly Job[], olderThan: Date): Promise<void> {
  const targets = jobs.flatMap(({ input, output, embed }) => [output?.path, embed && input]);
  const folders = new Set(targets.filter((path) => typeof path === 'string').map((path) => dirname(path)));
  for (const folder of [...folders].flatMap((path) => [path, receiptsFolder(path)])) {
    for (const name of (await readdir(folder).catch(() => [])).filter(isDraft)) {
      const draft = await stat(join(folder, name)).catch(() => undefined);
      if (draft && draft.mtime < olderThan) await rm(join(folder, name)).catch(() => {});
    }
  }
}
