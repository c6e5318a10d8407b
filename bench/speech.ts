// Segue's whole job, from an MP3 of conversation to titled chapters, beside other tools' transcription alone.
//   --defaults             adds faster-whisper as it comes
//   --whisper-cpp PROGRAM --ggml MODEL    adds whisper.cpp
//   --minutes 1,60,600     times the recording looped to these lengths, and nothing else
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
  minutes: { type: 'string' },
} as const;

function wholeJob(audio: string): Command {
  return segue(audio, '--no-cache');
}

async function sideBySide(audio: string, { runs, work, flags }: Bench): Promise<void> {
  const commands: Record<string, Command> = {
    'Segue, the whole job': wholeJob(audio),
    'Segue, transcription alone': segue('transcribe', audio, '--no-cache'),
    [PEER]: await fasterWhisper(audio, 'fastest', work),
  };
  if (flags.defaults) commands['faster-whisper, defaults'] = await fasterWhisper(audio, 'defaults', work);
  if (flags['whisper-cpp'])
    commands['whisper.cpp, greedy'] = whisperCpp(audio, `${flags['whisper-cpp']}`, `${flags.ggml}`);

  const results = await compare(commands, runs, { ORT_DISABLE_TELEMETRY: '1' });
  const rows = Object.entries(results).map(([name, { seconds, cpuSeconds, megabytes }]) => ({
    Program: name,
    Seconds: seconds,
    'Times as fast': results[PEER]!.seconds / seconds,
    'CPU seconds': cpuSeconds,
    'Peak MB': megabytes,
  }));
  printTable(`${Math.round((await estimateDuration(audio))! / 60)} minutes as MP3, with Whisper base`, rows);
}

async function byLength(audio: string, lengths: number[]): Promise<void> {
  const rows: Row[] = [];
  for (const minutes of lengths) {
    const looped = ['-stream_loop', '-1', '-i', audio, '-t', `${minutes * 60}`, '-c', 'copy'];
    const path = await makeMp3(audio.replace(/\.mp3$/, `-for-${minutes}.mp3`), looped);
    const { seconds, cpuSeconds, megabytes } = await measure(wholeJob(path));
    rows.push({
      'Minutes of audio': minutes,
      Seconds: seconds,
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
    ? byLength(audio, `${flags.minutes}`.split(',').map(Number))
    : sideBySide(audio, bench));
}
