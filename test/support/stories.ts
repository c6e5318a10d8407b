import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { toPcm, wavHeader } from '../../src/audio/wav.ts';
import { wordsOf } from '../../src/transcripts/align.ts';
import { readTranscript } from '../../src/transcripts/read.ts';
import { formatTranscript } from '../../src/transcripts/write.ts';
import { decodeAll, example } from './audio.ts';

const RATE = 16_000;

export function writeWav(path: string, samples: Float32Array, gain = 1) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, Buffer.concat([wavHeader(2 * samples.length, RATE), toPcm(samples, gain)]));
}

/** Two seconds of a tone. */
export const tone = (hertz: number) =>
  Float32Array.from({ length: 2 * RATE }, (_, index) => 0.3 * Math.sin((2 * Math.PI * hertz * index) / RATE));

/** Cuts the bundled show into stories of `size` sentences, at two levels, by two readers. Returns their sentences. */
export async function writeStories(folder: string, count: number, size: number, { signOff = false } = {}) {
  const samples = await decodeAll(example('mp3'));
  const all = (await readTranscript(example('vtt'))).sentences;
  const stories = Array.from({ length: count }, (_, number) => {
    const own = all.slice(number * size, (number + 1) * size);
    const [from, id] = [own[0].start - 0.2, `story-${number}`];
    const at = (time: number) => Math.round((time - from) * 1000) / 1000;
    const sentences = own.map(({ text, start, end }) => ({ text, start: at(start), end: at(end) }));
    const stem = join(folder, id);
    writeWav(
      `${stem}.wav`,
      samples.subarray(from * RATE, (own.at(-1)!.end + 0.2) * RATE),
      number % 2 ? 0.2 : 1,
    );
    writeFileSync(`${stem}.vtt`, formatTranscript({ sentences, duration: sentences.at(-1)!.end }));
    const words = sentences.flatMap(wordsOf).map(({ text, start, end }) => [text, start, end]);
    const paragraphStarts = sentences.map(({ start }) => start);
    writeFileSync(`${stem}.words.json`, JSON.stringify({ words, paragraphStarts }));
    const signOffStart = signOff ? sentences.at(-1)!.start : null;
    return { id, title: `Story ${number}`, speakers: [number % 2 ? 'Ann' : 'Bo'], signOffStart, sentences };
  });
  writeFileSync(join(folder, 'fragments.json'), JSON.stringify(stories));
  return stories;
}

/** A file of word vectors for the bundled show's words, made from their spelling. */
export async function writeWordVectors(path: string) {
  const { sentences } = await readTranscript(example('vtt'));
  const words = new Set(sentences.flatMap(({ text }) => text.toLowerCase().match(/[a-z]+/g) ?? []));
  writeFileSync(path, [...words].map((word) => `${word} ${word.length} ${word.charCodeAt(0)}\n`).join(''));
  return path;
}
