import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { decodeAudio, SAMPLE_RATE } from '../src/audio/decode.ts';
import { median, quantile } from '../src/core/statistics.ts';
import type { Job } from '../src/server/schemas.ts';
import { parseTranscript } from '../src/transcripts/parse.ts';
import { readTranscript } from '../src/transcripts/read.ts';
import { formatTranscript } from '../src/transcripts/write.ts';
import { seekingErrors } from '../test/support/seeking.ts';
import { formOf, launchChromium, startSegue } from '../test/support/server.ts';
import { measureEditing } from './server/editing.ts';
import { measureSearching } from './server/searching.ts';
import type { Bench } from './support/area.ts';
import { execute, root } from './support/measure.ts';
import { printTable } from './support/table.ts';

const EXAMPLE = join(root, 'examples/show');
const JOBS = 50;

export const flags = { only: { type: 'string' }, transcript: { type: 'string' } } as const;

/** The example's transcript `times` over, each time `period` seconds later. */
async function repeatedTranscript(times: number, period: number): Promise<string> {
  const transcript = await readTranscript(`${EXAMPLE}.vtt`);
  const sentences = Array.from({ length: times }, (_, round) => round * period).flatMap((shift) =>
    transcript.sentences.map(({ start, end, text }) => ({ start: start + shift, end: end + shift, text })),
  );
  return formatTranscript({ sentences, duration: times * period }, 'vtt');
}

/** The example show 52 times over, which is four hours, with its transcript. */
async function fourHours(folder: string): Promise<string> {
  const [media, transcript] = [join(folder, 'four-hours.mp3'), join(folder, 'four-hours.vtt')];
  if (existsSync(transcript)) return media;
  await execute(['ffmpeg', '-y', '-stream_loop', '51', '-i', `${EXAMPLE}.mp3`, '-c', 'copy', media]);
  let samples = 0;
  for await (const block of decodeAudio(media)) samples += block.length;
  await writeFile(transcript, await repeatedTranscript(52, samples / SAMPLE_RATE / 52));
  return media;
}

/** Sends every job at once, and asks for /health until the last has ended. */
async function measureLoad(): Promise<void> {
  const hour = await repeatedTranscript(13, 277);
  const server = await startSegue(['serve']);
  const watcher = fork(join(root, 'bench/server/watch-health.ts'), [server.origin]);
  async function send(): Promise<string> {
    const response = await fetch(`${server.origin}/v1/jobs`, {
      method: 'POST',
      body: formOf({ file: ['hour.vtt', hour] }),
    });
    if (!response.ok) return String(response.status);
    const job = server.origin + response.headers.get('Location');
    await (await fetch(`${job}/events`)).text();
    return ((await (await fetch(job)).json()) as Job).state;
  }
  try {
    await once(watcher, 'message');
    const start = performance.now();
    const outcomes = await Promise.all(Array.from({ length: JOBS }, send));
    watcher.send('stop');
    const delays: number[] = (await once(watcher, 'message'))[0];
    const count = (outcome: string): number => outcomes.filter((other) => other === outcome).length;
    printTable(`${JOBS} hour-long transcripts sent at once to segue serve`, [
      {
        Done: count('done'),
        'Refused with 429': count('429'),
        Other: JOBS - count('done') - count('429'),
        'Total (s)': (performance.now() - start) / 1000,
        '/health median (ms)': median(delays),
        '99th percentile (ms)': quantile(delays, 0.99),
        'Slowest (ms)': Math.max(...delays),
      },
    ]);
  } finally {
    watcher.kill();
    await server.stop();
  }
}

/** `--only load`, `editing`, `searching` or `seeking` runs one part. `--transcript` names one to search. */
export async function run({ work, runs = 3, flags: { only, transcript } }: Bench): Promise<void> {
  const wanted = (part: string): boolean => only === undefined || only === part;
  if (wanted('load')) await measureLoad();
  if (only === 'load') return;
  const browser = await launchChromium();
  try {
    if (wanted('editing')) await measureEditing(browser, await fourHours(work), runs);
    if (wanted('searching')) {
      const long = transcript
        ? await readTranscript(String(transcript))
        : parseTranscript(await repeatedTranscript(52, 277));
      await measureSearching(browser, long, work);
    }
    if (!wanted('seeking')) return;
    const errors = await seekingErrors(browser, work);
    printTable('Playing from a mark in a VBR MP3 with no index', [
      { Marks: errors.length, 'Largest error (ms)': 1000 * Math.max(...errors) },
    ]);
  } finally {
    await browser.close();
  }
}
