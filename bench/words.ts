// Word errors of Segue and faster-whisper, with the same weights.
//   --minutes N    of each kind of speech (default 8)
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sum } from '../src/core/statistics.ts';
import { writeFileAtomic } from '../src/files/atomic.ts';
import { readTranscript } from '../src/transcripts/read.ts';
import { fasterWhisper, PEER, type Setup, wordErrorRate } from './speech/peers.ts';
import { conversation, exampleShow, joinAsMp3, readFragments } from './speech/recordings.ts';
import type { Bench } from './support/area.ts';
import { execute, root, segue } from './support/measure.ts';
import { printTable, type Row } from './support/table.ts';

export const flags = { minutes: { type: 'string' } } as const;

interface Sample {
  audio: string;
  reference: string;
}

async function textOf(path: string): Promise<string> {
  return (await readTranscript(path)).sentences.map(({ text }) => text).join(' ');
}

/** faster-whisper's transcript, which is kept beside the audio. */
async function heardByPeer(audio: string, setup: Setup, work: string): Promise<string> {
  const path = `${audio}.${setup}`;
  if (!existsSync(path))
    await writeFileAtomic(path, (await execute(await fasterWhisper(audio, setup, work))).stdout);
  return readFile(path, 'utf8');
}

/** Takes recordings from the start of a folder. The recogniser's settings were chosen on the last few. */
async function readAloud(folder: string, minutes: number, audio: string): Promise<Sample> {
  const fragments = await readFragments(folder);
  const stems = fragments
    .filter((_, index) => sum(fragments.slice(0, index).map(({ duration }) => duration)) < minutes * 60)
    .map(({ id }) => join(folder, id));
  const texts = await Promise.all(stems.map((stem) => textOf(`${stem}.vtt`)));
  const parts = stems.map((stem) => ({ path: `${stem}.opus` }));
  return { audio: await joinAsMp3(parts, audio), reference: texts.join(' ') };
}

async function makeSamples({ data, work, flags }: Bench): Promise<Record<string, Sample>> {
  if (!data) {
    const reference = await textOf(join(root, 'examples/show.vtt'));
    return { Example: { audio: await exampleShow(work), reference } };
  }
  const minutes = Number(flags.minutes ?? 8);
  const read = (folder: string): Promise<Sample> =>
    readAloud(join(data, 'audio', folder), minutes, join(work, `${folder}-${minutes}.mp3`));
  const talk = await conversation(data, work, minutes);
  return {
    Conversation: { audio: talk, reference: await heardByPeer(talk, 'reference', work) },
    'News stories': await read('news-stories'),
    LibriSpeech: await read('librispeech'),
  };
}

export async function run(bench: Bench): Promise<void> {
  const { work } = bench;
  const rows: Row[] = [];
  for (const [kind, { audio, reference }] of Object.entries(await makeSamples(bench))) {
    const path = join(work, 'heard', `${kind}.vtt`);
    await execute(segue('transcribe', audio, '--no-cache', '--force', '-o', path));
    rows.push({
      Speech: kind,
      Words: reference.trim().split(/\s+/).length,
      Segue: 100 * (await wordErrorRate(reference, await textOf(path), work)),
      [PEER]: 100 * (await wordErrorRate(reference, await heardByPeer(audio, 'fastest', work), work)),
    });
  }
  printTable('Word errors, %', rows);
}
