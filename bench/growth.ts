// How the whole job's cost grows with a transcript's length: the longest that Segue takes, and a tenth of it.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { formatTranscript } from '../src/transcripts/write.ts';
import type { Bench } from './support/area.ts';
import { joinEpisodes } from './support/episodes.ts';
import { execute, type Measurement, measure, root, segue } from './support/measure.ts';
import { printTable, type Row } from './support/table.ts';

export const onRequest = true;

export async function run({ data, work }: Bench): Promise<void> {
  // Untimed, this downloads the models and builds their graphs.
  await execute(segue(join(root, 'examples/show.vtt'), '--no-cache'));
  const rows: Row[] = [];
  let shortest: Measurement | undefined;
  for (const hours of [2.4, 24]) {
    const path = join(work, 'episode.vtt');
    await writeFile(path, formatTranscript(await joinEpisodes(data, hours), 'vtt'));
    const cost = await measure(segue(path, '--no-cache'));
    shortest ??= cost;
    rows.push({
      Hours: hours,
      Chapters: cost.stdout.trimEnd().split('\n').length,
      Seconds: cost.seconds,
      'Times as long': cost.seconds / shortest.seconds,
      'CPU seconds': cost.cpuSeconds,
      'Times the CPU': cost.cpuSeconds / shortest.cpuSeconds,
      'Peak MB': cost.megabytes,
    });
  }
  printTable('Chapters from a long transcript', rows);
}
