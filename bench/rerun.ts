// A batch over an archive whose episodes are all done.
//   --count N    episodes (default 20,000)
import { copyFile, mkdir, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { Bench } from './support/area.ts';
import { execute, measure, root, segue } from './support/measure.ts';
import { printTable } from './support/table.ts';

export const onRequest = true;
export const flags = { count: { type: 'string', default: '20000' } } as const;

export async function run({ work, flags }: Bench): Promise<void> {
  const count = Number(flags.count);
  const [archive, results] = [join(work, 'archive'), join(work, 'results')];
  await rm(work, { recursive: true, force: true });
  await mkdir(archive, { recursive: true });
  const batch = segue(archive, '--out-dir', results);
  for (let index = 0; index < count; index++) {
    for (const extension of ['mp3', 'vtt'])
      await symlink(join(root, `examples/show.${extension}`), join(archive, `${index}.${extension}`));
    // Links to one episode have one result and one receipt.
    if (index === 0) await execute(batch);
    else
      for (const name of ['#.chapters.json', '.segue/#.chapters.json.receipt'])
        await copyFile(join(results, name.replace('#', '0')), join(results, name.replace('#', `${index}`)));
  }
  const { seconds, cpuSeconds } = await measure(batch);
  printTable('A second run over finished episodes', [
    { Episodes: count, Seconds: seconds, 'CPU seconds': cpuSeconds },
  ]);
}
