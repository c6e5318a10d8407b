// Rebuilds examples/show.* from its script. Needs the programs `piper` (PyPI: piper-tts) and `ffmpeg`.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { decodeAudio, SAMPLE_RATE } from '../src/audio/decode.ts';
import { formatChapters } from '../src/chapters/formats.ts';
import type { Chapter } from '../src/core/chapter.ts';
import { formatClock, roundToMillisecond } from '../src/core/time.ts';
import { Runtime } from '../src/nn/runtime.ts';
import { bytesOf, floats } from '../src/nn/tensor.ts';

const VOICES = 'rhasspy/piper-voices';
const VOICE = 'en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx';
/** Seconds of silence before a line. */
const PAUSES = { sentence: 0.45, paragraph: 0.8, chapter: 1.2 };

interface Line {
  text: string;
  pause: number;
  /** The chapter that this line opens. */
  title?: string;
}

const example = (extension: string): string =>
  fileURLToPath(new URL(`../examples/show.${extension}`, import.meta.url));

function readScript(): Line[] {
  const sections = readFileSync(example('script.md'), 'utf8').split(/^## /m).slice(1);
  return sections.flatMap((section) => {
    const [title, ...paragraphs] = section.trim().split('\n\n');
    const lines = paragraphs.flatMap((paragraph) =>
      paragraph
        .split('\n')
        .map((text, index) => ({ text, pause: index ? PAUSES.sentence : PAUSES.paragraph })),
    );
    return [{ text: lines[0]!.text, pause: PAUSES.chapter, title }, ...lines.slice(1)];
  });
}

/** Piper's samples for each line, without the silence around them. */
async function speak(lines: Line[], folder: string): Promise<Float32Array[]> {
  const runtime = new Runtime();
  await runtime.file(VOICES, `${VOICE}.json`, {});
  const voice = await runtime.file(VOICES, VOICE, {});
  const input = lines.map(({ text }) => text).join('\n');
  execFileSync('piper', ['--model', voice, '--output-dir', folder, '--volume', '0.8'], {
    env: { ...process.env, ORT_DISABLE_TELEMETRY: '1' },
    input,
    stdio: 'pipe',
  });

  const spoken: Float32Array[] = [];
  for (const name of readdirSync(folder).sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10))) {
    const blocks: number[][] = [];
    for await (const block of decodeAudio(join(folder, name))) blocks.push([...block]);
    const samples = Float32Array.from(blocks.flat());
    const audible = (sample: number): boolean => Math.abs(sample) > 0.01;
    spoken.push(samples.subarray(samples.findIndex(audible), samples.findLastIndex(audible) + 1));
  }
  return spoken;
}

const lines = readScript();
const folder = mkdtempSync(join(tmpdir(), 'segue-example-'));
const spoken = await speak(lines, folder).finally(() => rmSync(folder, { recursive: true }));

const pieces: Float32Array[] = [];
const cues: string[] = [];
const chapters: Chapter[] = [];
let length = 0;
for (const [index, { text, pause, title }] of lines.entries()) {
  const silence = new Float32Array(Math.round((index ? pause : PAUSES.sentence) * SAMPLE_RATE));
  pieces.push(silence, spoken[index]!);
  const start = (length + silence.length) / SAMPLE_RATE;
  length += silence.length + spoken[index]!.length;
  const times = [start, length / SAMPLE_RATE].map((time) =>
    formatClock(time, { hours: true, milliseconds: '.' }),
  );
  cues.push(`${times.join(' --> ')}\n${text}\n`);
  if (title) chapters.push({ start: index ? roundToMillisecond(start) : 0, title });
}
pieces.push(new Float32Array(SAMPLE_RATE));

const encode = `-v error -y -f f32le -ar ${SAMPLE_RATE} -i - -b:a 24k`.split(' ');
execFileSync('ffmpeg', [...encode, '-metadata', 'title=Small Wonders', example('mp3')], {
  input: Buffer.concat(pieces.map((piece) => bytesOf(floats(piece)))),
});
writeFileSync(example('vtt'), ['WEBVTT\n', ...cues].join('\n'));
writeFileSync(example('reference.json'), formatChapters({ chapters }, 'json'));
