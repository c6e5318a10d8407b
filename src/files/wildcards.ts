import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

/**
 * The paths that `*` and `?` stand for, or else `pattern` itself. Windows's shells leave this to each program. As
 * in other shells, they don't match a leading dot.
 */
export async function expandWildcards(pattern: string): Promise<string[]> {
  const found = await matches(pattern);
  return found.length > 0 ? found : [pattern];
}

async function matches(pattern: string): Promise<string[]> {
  if (existsSync(pattern)) return [pattern];
  if (!/[*?]/.test(pattern) || dirname(pattern) === pattern) return [];
  const source = basename(pattern)
    .replace(/[$()+.[\\\]^{|}]/g, '\\$&')
    .replace(/\?|\*+/g, (wildcard) => (wildcard === '?' ? '.' : '.*'));
  const name = new RegExp(`^${source.startsWith('\\.') ? '' : '(?!\\.)'}${source}$`, 'isu');
  const found: string[] = [];
  for (const folder of await matches(dirname(pattern))) {
    const names = await readdir(folder).catch(() => []);
    found.push(
      ...names
        .filter((other) => name.test(other))
        .sort()
        .map((other) => join(folder, other)),
    );
  }
  return found;
}
