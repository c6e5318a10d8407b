import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { defaultCacheFolder } from '../../src/files/cache-folder.ts';
import { execute } from './measure.ts';

/**
 * A Python that has these packages, for a peer that Segue is compared with: the one that
 * `SEGUE_BENCH_PYTHON` names, else a virtual environment in the cache folder, made on first use.
 */
export async function pythonWith(...packages: string[]): Promise<string> {
  if (process.env.SEGUE_BENCH_PYTHON) return process.env.SEGUE_BENCH_PYTHON;
  const folder = join(defaultCacheFolder(), 'bench', 'python');
  const python = join(folder, 'bin', 'python');
  const installed = join(folder, `installed ${packages.join(' ')}`);
  if (!existsSync(installed)) {
    console.error(`Installing ${packages.join(', ')} into ${folder}`);
    await execute(['python3', '-m', 'venv', folder]);
    await execute([python, '-m', 'pip', 'install', '--quiet', ...packages]);
    await writeFile(installed, '');
  }
  return python;
}
