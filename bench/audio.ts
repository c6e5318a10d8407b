// Decoding: its cost for each format and its memory over hours. With --data, also how transcripts are fitted.
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { belongingRows } from './audio/belonging.ts';
import { timelineRows } from './audio/timelines.ts';
import type { Area, Bench } from './support/area.ts';
import { type Command, execute, measure, root } from './support/measure.ts';
import { printTable, type Row } from './support/table.ts';

export const flags: Area['flags'] = {
  minutes: { type: 'string', default: '20' },
  hours: { type: 'string', default: '10' },
  episodes: { type: 'string', default: '12' },
};

/** ffmpeg's options for files as podcasters publish and archives keep them. */
const FORMATS = {
  'mono.mp3': '-ar 44100 -b:a 64k',
  'stereo.mp3': '-ar 44100 -ac 2 -b:a 128k',
  'stereo.m4a': '-ar 44100 -ac 2 -b:a 96k -aac_coder fast',
  'mono.opus': '-b:a 32k -compression_level 0',
  'stereo.flac': '-ar 44100 -ac 2 -sample_fmt s16',
  'stereo.wav': '-ar 48000 -ac 2 -c:a pcm_s24le',
};

/** Runs `code` in a new process, with the exports of one of Segue's audio files as `audio`. */
function withAudio(file: string, code: string, path: string): Command {
  const library = `import * as audio from '${pathToFileURL(join(root, 'dist/audio', file))}';`;
  return [process.execPath, '--input-type=module', '-e', library + code, path];
}

const decode = (path: string): Command =>
  withAudio('decode.js', 'for await (const block of audio.decodeAudio(process.argv[1]));', path);
const findSpeech = (path: string): Command =>
  withAudio('activity.js', 'for await (const _ of audio.listenTo(process.argv[1], {}));', path);

async function repeatExample(path: string, minutes: number, options: string): Promise<string> {
  const input = ['-v', 'error', '-stream_loop', '-1', '-i', join(root, 'examples/show.mp3')];
  if (!existsSync(path))
    await execute(['ffmpeg', ...input, '-t', `${60 * minutes}`, ...options.split(' '), path]);
  return path;
}

async function formatRows(work: string, minutes: number): Promise<Row[]> {
  const perHour = async (command: Command): Promise<number> =>
    ((await measure(command)).cpuSeconds * 60) / minutes;
  const rows: Row[] = [];
  for (const [name, options] of Object.entries(FORMATS)) {
    const path = await repeatExample(join(work, `${minutes}-${name}`), minutes, options);
    rows.push({
      File: name,
      Segue: await perHour(decode(path)),
      'With speech detection': await perHour(findSpeech(path)),
      'The ffmpeg program': await perHour([
        'ffmpeg',
        '-i',
        path,
        ...'-v error -ar 16000 -ac 1 -f null -'.split(' '),
      ]),
    });
  }
  return rows;
}

async function memoryRows(work: string, longest: number): Promise<Row[]> {
  const hour = await readFile(await repeatExample(join(work, 'hour.mp3'), 60, '-c copy -write_xing 0'));
  const rows: Row[] = [];
  for (const hours of [1, longest]) {
    const path = join(work, `${hours}-hours.mp3`);
    await writeFile(path, Array(hours).fill(hour));
    rows.push({ Hours: hours, 'Peak MB': (await measure(findSpeech(path))).megabytes });
  }
  return rows;
}

export async function run({ data, work, flags }: Bench): Promise<void> {
  printTable(
    'Decoding to 16 kHz mono: CPU seconds for an hour',
    await formatRows(work, Number(flags.minutes)),
  );
  printTable('Memory while decoding and finding speech', await memoryRows(work, Number(flags.hours)));
  if (!data) return;
  const rows = await timelineRows(join(data, 'audio/news-stories'), Number(flags.episodes));
  printTable('Transcripts fitted to joined news stories', rows);
  printTable('Transcripts checked by their words', await belongingRows(join(data, 'audio/news-stories'), 12));
}
