import { existsSync } from 'node:fs';
import { rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Bench } from './support/area.ts';
import { compare, execute, type Measurement, measure, segue } from './support/measure.ts';
import { printTable, type Row } from './support/table.ts';

const BYTES = 500_000_000;
const CHAPTERS = 40;

/** ffmpeg's arguments for a minute of each kind of file, and for repeating it. */
const KINDS = {
  mp3: { encode: '-b:a 128k', repeat: '' },
  'no-xing.mp3': { encode: '-b:a 128k', repeat: '-write_xing 0' },
  m4a: { encode: '-b:a 128k', repeat: '-movflags faststart' },
  opus: { encode: '-b:a 128k', repeat: '' },
  flac: { encode: '-sample_fmt s16', repeat: '' },
};

async function ffmpeg(options: string, output: string, input: string[]): Promise<void> {
  await execute(['ffmpeg', '-v', 'error', '-y', ...input, ...options.split(' ').filter(Boolean), output]);
}

async function largeFile(kind: keyof typeof KINDS, work: string): Promise<string> {
  const [minute, draft, path] = ['minute', 'draft', 'large'].map((name) => join(work, `${name}.${kind}`));
  if (existsSync(path!)) return path!;
  await ffmpeg(KINDS[kind].encode, minute!, ['-f', 'lavfi', '-i', 'anoisesrc=d=60:r=48000:seed=1']);
  const repeats = String(Math.round(BYTES / (await stat(minute!)).size) - 1);
  await ffmpeg(`-c copy ${KINDS[kind].repeat}`, draft!, ['-stream_loop', repeats, '-i', minute!]);
  await rename(draft!, path!);
  return path!;
}

function middleRun(runs: Measurement[]): Measurement {
  return runs.toSorted((a, b) => a.seconds - b.seconds)[runs.length >> 1]!;
}

async function embedding(kind: keyof typeof KINDS, chapters: string, { work, runs }: Bench): Promise<Row> {
  const media = await largeFile(kind, work);
  const output = join(work, `output.${kind}`);
  const copies: Measurement[] = [];
  const embeds: Measurement[] = [];
  // Removing the last run's output is no part of either job.
  for (let run = 0; run < (runs ?? 5); run++) {
    await rm(output, { force: true });
    copies.push(await measure(['sh', '-c', 'cp --reflink=never "$0" "$1" && sync "$1"', media, output]));
    await rm(output);
    embeds.push(await measure(segue('embed', media, chapters, '-o', output)));
  }
  await rm(output);
  const [copy, embed] = [middleRun(copies), middleRun(embeds)];
  return {
    File: `${kind}, ${Math.round((await stat(media)).size / 1e6)} MB`,
    'cp and sync (s)': copy.seconds,
    'segue embed (s)': embed.seconds,
    Ratio: embed.seconds / copy.seconds,
    'CPU (s)': embed.cpuSeconds,
    'Memory (MB)': embed.megabytes,
  };
}

/** Embedding against a plain copy, splitting, and how quickly the commands for chapter files start. */
export async function run(bench: Bench): Promise<void> {
  const { work, runs } = bench;
  const list = (step: number): string =>
    [
      'Start (s),Title',
      ...Array.from({ length: CHAPTERS }, (_, index) => `${index * step},Chapter ${index + 1}`),
    ].join('\n');
  // A repeated FLAC file still states the length of its first minute.
  const [early, spread, parts] = [join(work, 'early.csv'), join(work, 'spread.csv'), join(work, 'parts')];
  await writeFile(early, list(1));
  await writeFile(spread, list(720));

  const rows = [];
  for (const kind of Object.keys(KINDS) as (keyof typeof KINDS)[])
    rows.push(await embedding(kind, early, bench));
  printTable(`Embedding ${CHAPTERS} chapters`, rows);

  const mp3 = await largeFile('mp3', work);
  const split = await measure(segue('split', mp3, spread, '--out-dir', parts, '--force'));
  await rm(parts, { recursive: true });
  const starts = await compare(
    {
      'node -e 0': [process.execPath, '-e', '0'],
      'segue --help': segue('--help'),
      'segue convert': segue('convert', early, '--format', 'json'),
    },
    runs ?? 9,
  );
  printTable(
    'Other commands',
    Object.entries({ ...starts, 'segue split (the MP3)': split }).map(
      ([name, { seconds, cpuSeconds, megabytes }]) => ({
        Command: name,
        'Time (s)': seconds,
        'CPU (s)': cpuSeconds,
        'Memory (MB)': megabytes,
      }),
    ),
  );
}
