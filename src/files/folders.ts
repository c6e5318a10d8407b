import { existsSync } from 'node:fs';
import { access, constants, mkdir, realpath, stat } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { systemCode, withFile } from './file-error.ts';

/** `path` and the folders above it that don't exist, from the top down, after the nearest that does. */
function fromNearest(path: string): [nearest: string, ...missing: string[]] {
  return existsSync(path) || path === dirname(path) ? [path] : [...fromNearest(dirname(path)), path];
}

/** Makes a folder and those above it. Node's own `recursive` never ends where a disk refuses as /proc does. */
export async function makeFolder(path: string): Promise<void> {
  const [nearest, ...missing] = fromNearest(resolve(path));
  // The separator makes the system refuse a file that stands where a folder should.
  await access(join(nearest, sep));
  for (const folder of missing) {
    // Another process may be making it too.
    await mkdir(folder).catch((error) => systemCode(error) === 'EEXIST' || Promise.reject(error));
  }
}

/** Throws if `path` couldn't be made or replaced, to judge by its folder, so that slow work needn't start. */
export function checkWritable(path: string): Promise<void> {
  return withFile('write', path, async () => {
    const old = await stat(path).catch(() => undefined);
    if (old && !old.isFile()) return;
    const [nearest] = fromNearest(dirname(old ? await realpath(path) : resolve(path)));
    await access(join(nearest, sep), constants.W_OK);
  });
}
