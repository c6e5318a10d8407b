// Segue's whole job, from MP3 to titled chapters, beside other tools' transcription alone.
//   --minutes N            of each kind of speech (default 16)
//   --defaults             adds faster-whisper as it comes
//   --whisper-cpp PROGRAM --ggml MODEL    adds whisper.cpp
//   --scaling              times one minute, one hour and ten hours, and nothing else
import { join } from 'node:path';
import { sum } from '../src/core/statistics.ts';
import type { Transcript } from '../src/core/transcript.ts';
import { readTranscript } from '../src/transcripts/read.ts';
import { fasterWhisper, whisperCpp, wordErrorRates } from './speech/peers.ts';
import { joinAsMp3, makeMp3, readFragments } from './speech/recordings.ts';
import type { Bench } from './support/area.ts';
import { type Command, compare, execute, measure, root, segue } from './support/measure.ts';
import { printTable, type Row } from './support/table.ts';

export const flags = {
  minutes: { type: 'string' },
  defaults: { type: 'boolean' },
  'whisper-cpp': { type: 'string' },
  ggml: { type: 'string' },
  scaling: { type: 'boolean' },
} as const;

/** An MP3 with no transcript beside it, and the true text of each kind of speech in it, in order. */
interface Sample {
  audio: string;
  texts: Map<string, string>;
}

const PEER = 'faster-whisper, int8, greedy, batched';
/** What whisper.cpp puts before each line. */
const TIMESTAMPS = /^\[.*?\]/gm;
const SPEECH_MODELS = new Map([
  ['Segue, whole job', 'base'],
  ['Segue, whole job, `--speech-model tiny`', 'tiny'],
]);

function textOf({ sentences }: Transcript): string {
  return sentences.map(({ text }) => text).join(' ');
}

/** Takes recordings from the start of each folder. The recogniser's settings were chosen on the last few. */
async function firstMinutes(folder: string, minutes: number): Promise<string[]> {
  const fragments = await readFragments(folder);
  return fragments
    .filter((_, index) => sum(fragments.slice(0, index).map(({ duration }) => duration)) < minutes * 60)
    .map(({ id }) => join(folder, `${id}.opus`));
}

async function makeSample({ data, work, flags }: Bench): Promise<Sample> {
  const minutes = Number(flags.minutes ?? 16);
  const kinds: Record<string, string[]> = data
    ? {
        'news stories': await firstMinutes(join(data, 'audio/news-stories'), minutes),
        LibriSpeech: await firstMinutes(join(data, 'audio/librispeech'), minutes),
      }
    : { example: [join(root, 'examples/show.mp3')] };
  const texts = new Map<string, string>();
  for (const [kind, paths] of Object.entries(kinds)) {
    const transcripts = await Promise.all(paths.map((path) => readTranscript(path.replace(/\w+$/, 'vtt'))));
    texts.set(kind, transcripts.map(textOf).join(' '));
  }
  const parts = Object.values(kinds).flatMap((paths) => paths.map((path) => ({ path })));
  return { audio: await joinAsMp3(parts, join(work, data ? `speech-${minutes}.mp3` : 'example.mp3')), texts };
}

async function sideBySide({ audio, texts }: Sample, { runs, work, flags }: Bench): Promise<void> {
  const commands: Record<string, Command> = {};
  const transcripts = new Map<string, Transcript>();
  for (const [name, model] of SPEECH_MODELS) {
    const job = [audio, '--speech-model', model];
    commands[name] = segue(...job, '--no-cache');
    // Untimed, this also downloads the model and builds its graphs.
    const path = join(work, 'heard', `${model}.vtt`);
    await execute(segue('transcribe', ...job, '--no-cache', '--force', '-o', path));
    transcripts.set(name, await readTranscript(path));
  }
  commands[PEER] = await fasterWhisper(audio, 'fastest', work);
  if (flags.defaults) commands['faster-whisper, defaults'] = await fasterWhisper(audio, 'defaults', work);
  if (flags['whisper-cpp'])
    commands['whisper.cpp, greedy'] = whisperCpp(audio, `${flags['whisper-cpp']}`, `${flags.ggml}`);

  const results = await compare(commands, runs, { ORT_DISABLE_TELEMETRY: '1' });
  const rows: Row[] = [];
  for (const [name, { seconds, cpuSeconds, megabytes, stdout }] of Object.entries(results)) {
    const transcript = transcripts.get(name);
    const rates = await wordErrorRates(
      transcript ? textOf(transcript) : stdout.replace(TIMESTAMPS, ''),
      [...texts.values()],
      work,
    );
    rows.push({
      Program: name,
      Seconds: seconds,
      'Ratio to faster-whisper': seconds / results[PEER]!.seconds,
      'CPU seconds': cpuSeconds,
      'Peak MB': megabytes,
      ...Object.fromEntries([...texts.keys()].map((kind, index) => [`WER %, ${kind}`, 100 * rates[index]!])),
    });
  }
  const [{ duration }] = [...transcripts.values()] as [Transcript];
  printTable(`${Math.round(duration / 60)} minutes of speech as MP3, with Whisper base`, rows);
}

async function scaling({ audio }: Sample): Promise<void> {
  await execute(segue('models', 'download'));
  const rows: Row[] = [];
  for (const minutes of [1, 60, 600]) {
    const looped = ['-stream_loop', '-1', '-i', audio, '-t', `${minutes * 60}`, '-c', 'copy'];
    const path = await makeMp3(audio.replace(/\.mp3$/, `-for-${minutes}.mp3`), looped);
    const { seconds, cpuSeconds, megabytes } = await measure(segue(path, '--no-cache'));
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
  if (bench.flags['whisper-cpp'] && !bench.flags.ggml) throw new Error('--whisper-cpp needs --ggml MODEL.');
  const sample = await makeSample(bench);
  await (bench.flags.scaling ? scaling(sample) : sideBySide(sample, bench));
}
