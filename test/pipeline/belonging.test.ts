import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { formatTranscript, readTranscript, Segue } from '../../src/index.ts';
import { example, ffmpeg } from '../support/audio.ts';
import { scratchFolder } from '../support/cli.ts';

const segue = await Segue.load();
afterAll(() => segue.dispose());

const { sentences, duration } = await readTranscript(example('vtt'));
const words = sentences.flatMap(({ start, end, text }) =>
  [...text.matchAll(/\S+/g)].map((word) => ({
    text: word[0],
    start: start + ((end - start) * word.index) / text.length,
  })),
);

/** Back-to-back cues in whole seconds, whose edges say nothing about the pauses. */
function paragraphs(texts: string[], shift = 0) {
  const cues = [];
  for (let first = 0; first < words.length; first += 60) {
    const [start, end] = [words[first].start, words[first + 60]?.start ?? duration].map((time) =>
      Math.floor(time + shift),
    );
    cues.push({ start, end, text: texts.slice(first, first + 60).join(' ') });
  }
  return formatTranscript({ sentences: cues, duration: duration + shift }, 'vtt');
}

const plain = words.map(({ text }) => text.toLowerCase().replace(/\p{P}/gu, ''));
/** As many of the show's own words, in an order that nobody spoke. */
const shuffled = new Random(1).shuffled(plain).map((word, index) => (index % 12 === 11 ? `${word}.` : word));

function episode(name: string, content: string) {
  const folder = scratchFolder();
  copyFileSync(example('mp3'), join(folder, 'ep.mp3'));
  writeFileSync(join(folder, name), content);
  return [join(folder, 'ep.mp3'), join(folder, name)];
}

test('a loosely timed transcript of the recording is used, and named', async () => {
  const { transcript, warnings } = await segue.transcribe(episode('ep.vtt', paragraphs(plain))[0]);
  expect(transcript.source).toBe('ep.vtt');
  expect(warnings.filter(({ code }) => code !== 'approximate-times')).toEqual([]);
});

test.each([
  ['with punctuation', shuffled],
  ['without', shuffled.map((word) => word.replace('.', ''))],
])("another episode's, of the same length, is refused %s", async (_, texts) => {
  const [audio, transcript] = episode('other.vtt', paragraphs(texts));
  await expect(segue.transcribe(audio, { transcript })).rejects.toThrow(
    /other\.vtt doesn't belong to .*ep\.mp3/,
  );
});

test('the right words at the wrong times take those of the audio', async () => {
  const { transcript, warnings } = await segue.transcribe(episode('ep.vtt', paragraphs(plain, 35))[0]);
  expect(transcript.sentences[0].start).toBeCloseTo(sentences[0].start, 0);
  expect(warnings.map(({ code }) => code)).toContain('timeline-mismatch');
});

const stamp = (time: number) => new Date(time * 1000).toISOString().slice(14, 19);
const quoted = sentences.filter((_, index) => index % 8 === 0);

test.each([
  [
    'with times',
    quoted.map(({ start }) => `${stamp(start)} We meet a guest. She explains it all, with examples.`),
  ],
  ['that quote the show at its times', quoted.map(({ start, text }) => `${stamp(start)} ${text}`)],
  ['that quote it without times', quoted.map(({ text }) => text)],
])('show notes %s are no transcript', async (_, lines) => {
  const [audio, notes] = episode('ep.txt', lines.join('\n'));
  expect(await segue.transcribe(audio)).toMatchObject({
    transcript: { source: 'speech recognition' },
    warnings: [],
  });
  await expect(segue.transcribe(audio, { transcript: notes })).rejects.toThrow(/ep\.txt .*not a transcript/);
});

test('a recording with no speech draws a warning', async () => {
  const tone = ffmpeg(undefined, '-f lavfi -i sine=d=3', join(scratchFolder(), 'tone.wav'));
  expect((await segue.transcribe(tone)).warnings).toMatchObject([{ code: 'no-speech' }]);
});
