import { readdir, rm, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';

const DAY_MS = 86_400_000;
/** Other installs and other models share the folder, so only long disuse shows that nothing needs a graph. */
const KEEP_MS = 45 * DAY_MS;

/** Removes the prepared graphs, and the halves of any, that nothing has opened for weeks. */
export async function evictUnused(folder: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const path = join(folder, name);
    const found = await stat(path).catch(() => undefined);
    if (found && Date.now() - Math.max(found.mtimeMs, found.atimeMs) > KEEP_MS) await rm(path).catch(() => {});
  }
}

/** Notes a graph's use in its files' times, once a day, and evicts as often. A read-only folder stays as it is. */
export async function markUsed(path: string, weights: string): Promise<void> {
  const now = new Date();
  const found = await stat(path).catch(() => undefined);
  if (!found || now.getTime() - found.mtimeMs < DAY_MS) return;
  for (const file of [path, weights]) await utimes(file, now, now).catch(() => {});
  await evictUnused(dirname(path));
}
