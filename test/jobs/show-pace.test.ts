import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { planJobs } from '../../src/cli/chapters/plan.ts';
import { writeChapters } from '../../src/index.ts';
import { scratchFolder } from '../support/cli.ts';

/** A folder of hour-long episodes with so many chapters each, named by their places in the list. */
async function show(counts, extra = {}) {
  const folder = scratchFolder();
  for (const [name, count] of counts.entries()) {
    const chapters = Array.from({ length: count }, (_, index) => ({
      start: (3600 * index) / count,
      title: 'Topic',
    }));
    await writeChapters(join(folder, `${name}.chapters.json`), { chapters, ...extra });
  }
  return folder;
}

async function paceFor(folder, stem, flags = {}) {
  const [{ job }] = await planJobs([{ source: join(folder, `${stem}.vtt`), stem, folder }], flags);
  return job.options.chaptersPerHour;
}

test("a folder's other episodes set the pace, and a damaged one is passed over", async () => {
  const folder = await show([5, 6, 30]);
  writeFileSync(join(folder, 'damaged.chapters.json'), '{');
  expect(await paceFor(folder, 'new')).toBe(6);
  expect(await paceFor(folder, 'new', { chaptersPerHour: 20 })).toBe(20);
});

test("an episode's own chapters and Segue's own set none", async () => {
  expect(await paceFor(await show([5, 6, 7]), '0')).toBeUndefined();
  expect(await paceFor(await show([5, 6, 7], { generated: true }), 'new')).toBeUndefined();
});
