// Segue's whole job, from an MP3 of conversation to titled chapters, beside other tools' transcription alone.
//   --defaults             adds faster-whisper as it comes
//   --whisper-cpp PROGRAM --ggml MODEL    adds whisper.cpp
//   --avx2                 holds all programs to AVX2, on x64 Linux with a C compiler
//   --minutes 1,60,600     times the recording looped to these lengths, and nothing else
//   --share                with --minutes, also gives the text stages' share of the time
import { join } from 'node:path';
import { estimateDuration } from '../src/audio/decode.ts';
import { fasterWhisper, PEER, whisperCpp } from './speech/peers.ts';
import { conversation, exampleShow, makeMp3 } from './speech/recordings.ts';
import type { Bench } from './support/area.ts';
import { type Command, compare, execute, measure, segue } from './support/measure.ts';
import { printTable, type Row } from './support/table.ts';

export const flags = {
  defaults: { type: 'boolean' },
  'whisper-cpp': { type: 'string' },
  ggml: { type: 'string' },
  avx2: { type: 'boolean' },
  minutes: { type: 'string' },
  share: { type: 'boolean' },
} as const;

function wholeJob(audio: string): Command {
  return segue(audio, '--no-cache');
}

function transcription(audio: string): Command {
  return segue('transcribe', audio, '--no-cache');
}

/** Variables under which a program finds neither AVX-512 nor VNNI. */
async function heldToAvx2(work: string): Promise<NodeJS.ProcessEnv> {
  const library = join(work, 'hide_vnni.so');
  await execute(['cc', '-shared', '-fPIC', '-o', library, join(import.meta.dirname, 'speech/hide_vnni.c')]);
  return { LD_PRELOAD: library };
}

async function sideBySide(audio: string, { runs, work, flags }: Bench): Promise<void> {
  const commands: Record<string, Command> = {
    'Segue, the whole job': wholeJob(audio),
    'Segue, transcription alone': transcription(audio),
    [PEER]: await fasterWhisper(audio, 'fastest', work),
  };
  if (flags.defaults) commands['faster-whisper, defaults'] = await fasterWhisper(audio, 'defaults', work);
  if (flags['whisper-cpp'])
    commands['whisper.cpp, greedy'] = whisperCpp(audio, `${flags['whisper-cpp']}`, `${flags.ggml}`);

  const env = { ORT_DISABLE_TELEMETRY: '1', ...(flags.avx2 ? await heldToAvx2(work) : {}) };
  const results = await compare(commands, runs, env);
  const rows = Object.entries(results).map(([name, { seconds, cpuSeconds, megabytes }]) => ({
    Program: name,
    Seconds: seconds,
    'Times as fast': results[PEER]!.seconds / seconds,
    'CPU seconds': cpuSeconds,
    'Peak MB': megabytes,
  }));
  printTable(`${Math.round((await estimateDuration(audio))! / 60)} minutes as MP3, with Whisper base`, rows);
}

async function byLength(audio: string, lengths: number[], withShare: boolean): Promise<void> {
  const rows: Row[] = [];
  for (const minutes of lengths) {
    const looped = ['-stream_loop', '-1', '-i', audio, '-t', `${minutes * 60}`, '-c', 'copy'];
    const path = await makeMp3(audio.replace(/\.mp3$/, `-for-${minutes}.mp3`), looped);
    const { seconds, cpuSeconds, megabytes, stdout } = await measure(wholeJob(path));
    const alone = withShare && (await measure(transcription(path)));
    rows.push({
      'Minutes of audio': minutes,
      Chapters: stdout.trimEnd().split('\n').length,
      Seconds: seconds,
      ...(alone && { 'After transcription, %': 100 * (1 - alone.seconds / seconds) }),
      'CPU seconds': cpuSeconds,
      'Peak MB': megabytes,
    });
  }
  printTable('The whole job, by length', rows);
}

export async function run(bench: Bench): Promise<void> {
  const { data, work, flags } = bench;
  if (flags['whisper-cpp'] && !flags.ggml) throw new Error('--whisper-cpp needs --ggml MODEL.');
  const example = await exampleShow(work);
  // Untimed, this downloads the models and builds their graphs.
  await execute(wholeJob(example));
  const audio = data ? await conversation(data, work) : example;
  await (flags.minutes
    ? byLength(audio, `${flags.minutes}`.split(',').map(Number), Boolean(flags.share))
    : sideBySide(audio, bench));
}
