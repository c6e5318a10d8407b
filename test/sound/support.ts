import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { atLevel, levelOf } from '../../src/audio/levels.ts';
import { formatTranscript, readChapters, readTranscript } from '../../src/index.ts';
import { addScaled } from '../../src/nn/tensor.ts';
import { replay } from '../../tools/sound/library.ts';
import { readTakes, type Take } from '../../tools/sound/takes.ts';
import { example } from '../support/audio.ts';
import { scratchFolder } from '../support/cli.ts';
import { writeWav } from '../support/stories.ts';

export const RATE = 16_000;

const { sentences } = await readTranscript(example('vtt'));
const takes = await readTakes(example('mp3'), sentences);
const starts = (await readChapters(example('reference.json'))).chapters.map(({ start }) => start);
export const SPEECH = levelOf(takes[1]!.samples);

/** The bundled show's five topics, each as its spoken sentences. */
export const topics = starts
  .slice(1)
  .map((start, topic) =>
    takes.filter(
      (_, index) =>
        sentences[index]!.start > start - 0.5 && sentences[index]!.start < (starts[topic + 2] ?? 1e9) - 0.5,
    ),
  );

/** Plucked notes, given in semitones above A3, four to a second and round again. */
export function tune(notes: number[], seconds: number, decibels = -3) {
  const samples = new Float32Array(seconds * RATE);
  for (let note = 0; note < 4 * seconds; note++) {
    const step = (2 * Math.PI * 220 * 2 ** (notes[note % notes.length]! / 12)) / RATE;
    const ring = samples.subarray((note * RATE) / 4, (note * RATE) / 4 + RATE);
    for (let index = 0; index < ring.length; index++) {
      const wave = Math.sin(step * index) + Math.sin(2 * step * index) / 2 + Math.sin(3 * step * index) / 4;
      ring[index]! += wave * Math.exp((-5 * index) / RATE);
    }
  }
  return atLevel(samples, SPEECH + decibels);
}

export const JINGLE = tune([0, 4, 7, 12, 16, 12, 7, 19], 4);
export const OTHER_TUNE = tune([10, 3, 6, 15, 1, 13], 4);

/** The same words in a deeper, softer voice. */
export function inAnotherVoice({ samples, start, end, text }: Take): Take {
  const played = replay(samples, 0, 0.8, samples.length / 0.8).map((sample) => sample / 2);
  return { text, samples: played, start: start / 0.8, end: end / 0.8 };
}

export function overMusic(take: Take): Take {
  const samples = take.samples.slice();
  addScaled(samples, tune([0, 7, 3], Math.ceil(samples.length / RATE), -18), 1);
  return { ...take, samples };
}

type Parts = (Take | Float32Array)[];

/** Plays sentences and sounds in turn. `sounds` are the sounds' starts. */
export function play(parts: Parts) {
  const pieces = parts.map((part) => (part instanceof Float32Array ? part : part.samples));
  const samples = new Float32Array(pieces.reduce((length, piece) => length + piece.length, 0));
  const [spoken, sounds] = [[], []];
  let first = 0;
  for (const [index, part] of parts.entries()) {
    const time = first / RATE;
    if (part instanceof Float32Array) sounds.push(time);
    else spoken.push({ text: part.text, start: time + part.start, end: time + part.end });
    samples.set(pieces[index]!, first);
    first += pieces[index]!.length;
  }
  return { samples, sounds, sentences: spoken };
}

/** The same, written as `NAME.wav` with its transcript. */
export function record(parts: Parts, name = 'ep', folder = scratchFolder()) {
  const { samples, sounds, sentences } = play(parts);
  const [audio, transcript] = [join(folder, `${name}.wav`), join(folder, `${name}.vtt`)];
  writeWav(audio, samples);
  writeFileSync(transcript, formatTranscript({ sentences, duration: samples.length / RATE }, 'vtt'));
  return { audio, transcript, sounds, sentences };
}

export const startsOf = ({ chapters }) => chapters.slice(1).map(({ start }) => start);

/** Matches each of these times to within half a second. */
export const near = (times: number[]) => times.map((time) => expect.closeTo(time, 0));
