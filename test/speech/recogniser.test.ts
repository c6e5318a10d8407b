import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, describe, expect, test } from 'vitest';
import { median } from '../../src/core/statistics.ts';
import type { Progress } from '../../src/core/task.ts';
import type { Transcript } from '../../src/core/transcript.ts';
import { rougeL } from '../../src/evaluation/rouge.ts';
import { Runtime } from '../../src/nn/runtime.ts';
import { Recogniser } from '../../src/speech/recogniser.ts';
import { readTranscript } from '../../src/transcripts/read.ts';
import { decodeAll, example } from '../support/audio.ts';
import { root, scratchFolder } from '../support/cli.ts';

const RATE = 16_000;
const recogniser = await Recogniser.load(new Runtime({ threads: 2 }));
afterAll(() => recogniser.dispose());

const script = await readTranscript(example('vtt'));
const show = await decodeAll(example('mp3'));
const german = await decodeAll(join(import.meta.dirname, 'fixtures/german.flac'));

const textOf = ({ sentences }: Pick<Transcript, 'sentences'>) => sentences.map(({ text }) => text).join(' ');
const silence = (seconds: number) => new Float32Array(seconds * RATE);

/** The audio of the show's sentences from `first` up to `end`. */
function spoken(first: number, end: number) {
  return show.subarray(script.sentences[first].start * RATE, (script.sentences[end - 1].end + 0.4) * RATE);
}

/** A plucked tune over a bass line. */
function music(seconds: number) {
  return silence(seconds).map((_, index) => {
    const time = index / RATE;
    const pitch = 330 * 2 ** ([0, 4, 7, 12, 9, 7, 2, 5][Math.floor(time * 3) % 8] / 12);
    const tone = (hertz: number) => Math.sin(2 * Math.PI * hertz * time);
    return 0.2 * Math.exp(-3 * ((time * 3) % 1)) * (tone(pitch) + tone(2 * pitch) / 2) + 0.1 * tone(110);
  });
}

function wav(...parts: Float32Array[]) {
  const data = Buffer.concat(parts.map((part) => Buffer.from(part.slice().buffer)));
  const header = Buffer.from('RIFF....WAVEfmt ....................data....');
  // Mono floats: the format's fields as 32-bit words.
  for (const [index, word] of [16, 0x10003, RATE, 4 * RATE, 0x200004].entries())
    header.writeUInt32LE(word, 16 + 4 * index);
  header.writeUInt32LE(36 + data.length, 4);
  header.writeUInt32LE(data.length, 40);
  const path = join(scratchFolder(), 'audio.wav');
  writeFileSync(path, Buffer.concat([header, data]));
  return path;
}

test('the example comes out as its script, with sentences on the edges of their speech', async () => {
  const progress: Progress[] = [];
  const transcript = await recogniser.transcribe(
    example('mp3'),
    {},
    { onProgress: (step) => progress.push(step) },
  );
  expect(transcript).toMatchObject({ language: 'en', duration: show.length / RATE });
  expect(rougeL(textOf(script), textOf(transcript))).toBeGreaterThan(0.93);

  const timed = script.sentences.filter((said) =>
    transcript.sentences.some(
      ({ start, end }) => Math.abs(start - said.start) < 0.2 && Math.abs(end - said.end) < 0.3,
    ),
  );
  expect(timed.length / script.sentences.length).toBeGreaterThan(0.85);
  const words = transcript.sentences.flatMap((sentence) => sentence.words!);
  expect(words.every(({ start, end }, index) => start <= end && start >= (words[index - 1]?.end ?? 0))).toBe(
    true,
  );
  expect(median(words.map(({ confidence }) => confidence!))).toBeGreaterThan(0.9);
  expect(words.some(({ confidence }) => confidence! < 0.5)).toBe(true);

  const done = progress.map((step) => step.done);
  expect(done).toEqual(done.toSorted((left, right) => left - right));
  expect(progress.at(-1)).toEqual({
    stage: 'transcribe',
    done: transcript.duration,
    total: transcript.duration,
  });
});

describe('nothing is invented', () => {
  test.each([
    ['silence', silence(40)],
    ['music', music(40)],
  ])('for %s alone', async (_, samples) => {
    expect(await recogniser.transcribe(wav(samples))).toEqual({ sentences: [], duration: 40 });
  });

  test('for music and silence between speech', async () => {
    const transcript = await recogniser.transcribe(wav(spoken(1, 2), music(45), silence(45), spoken(5, 6)));
    expect(transcript.sentences).toHaveLength(2);
    expect(
      rougeL(`${script.sentences[1].text} ${script.sentences[5].text}`, textOf(transcript)),
    ).toBeGreaterThan(0.9);
    expect(transcript.sentences[1].start).toBeCloseTo(spoken(1, 2).length / RATE + 90, 0);
  });
});

test('a sentence that is really said six times is written six times', async () => {
  const transcript = await recogniser.transcribe(wav(...Array(6).fill(spoken(1, 2))));
  expect(textOf(transcript).match(/listening/g)).toHaveLength(6);
});

test('hints spell a name that is spoken, and change nothing else', async () => {
  const path = wav(spoken(18, 21));
  const plain = textOf(await recogniser.transcribe(path));
  const hinted = textOf(await recogniser.transcribe(path, { hints: 'Gannymead, Kubernetes, Mercutio' }));
  expect(hinted).toMatch(/of them, Gannymead,/);
  expect(hinted.replace('Gannymead', '')).toBe(plain.replace(/(?<=of them, )[^,]+/, ''));
});

describe('the language', () => {
  test('is detected from the speech, not from the opening', async () => {
    const transcript = await recogniser.transcribe(wav(silence(20), music(20), german));
    expect(transcript.language).toBe('de');
    expect(textOf(transcript)).toMatch(/Morgen.*Deutschland/);
  });

  test.each([
    ['after a few windows', 12],
    ['after one', 6],
  ])('may change %s', async (_, count) => {
    const warnings = [];
    const onWarning = ({ message }) => warnings.push(message);
    const path = wav(spoken(0, count), german, silence(1), german);
    const { sentences } = await recogniser.transcribe(path, {}, { onWarning });
    const change = spoken(0, count).length / RATE;
    const [first, second] = [true, false].map((early) =>
      textOf({ sentences: sentences.filter(({ start }) => start < change === early) }),
    );
    expect(rougeL(textOf({ sentences: script.sentences.slice(0, count) }), first)).toBeGreaterThan(0.9);
    // Heard alone, the synthetic voice's second sentence is sometimes garbled.
    expect(second).toMatch(/^Guten Morgen und herzlich .* Heute sprechen .* Guten Morgen und herzlich /);
    expect(warnings).toEqual([expect.stringMatching(/speech in (German|English) from/)]);
  });

  test('that was given is kept to, with a warning of any other', async () => {
    const warnings = [];
    const onWarning = ({ message }) => warnings.push(message);
    expect(await recogniser.transcribe(wav(german, german), { language: 'en' }, { onWarning })).toMatchObject(
      { language: 'en' },
    );
    expect(warnings).toEqual([expect.stringMatching(/German from 00:0\d, which may be garbled/)]);
  });

  test('may be given, with a region', async () => {
    expect(await recogniser.transcribe(wav(german), { language: 'DE-at' })).toMatchObject({ language: 'de' });
  });

  test.each(['xx', 'constructor', ''])('is refused as "%s"', async (language) => {
    await expect(recogniser.transcribe(example('mp3'), { language })).rejects.toMatchObject({
      code: 'usage',
    });
  });
});

test('the result is the same on other cores, and after a stopped or a failed call', async () => {
  const path = wav(spoken(0, 9));
  const single = await Recogniser.load(new Runtime({ threads: 1 }));
  const expected = await single.transcribe(path).finally(() => single.dispose());

  const stop = new AbortController();
  const onProgress = ({ done }: Progress) => done > 60 && stop.abort(new Error('Enough'));
  const calls = await Promise.allSettled([
    recogniser.transcribe(example('mp3'), {}, { signal: stop.signal, onProgress }),
    recogniser.transcribe(example('mp3'), {}, { signal: stop.signal }),
    recogniser.transcribe(example('vtt')),
    recogniser.transcribe(path),
  ]);
  expect(calls).toMatchObject([
    { reason: { message: 'Enough' } },
    { reason: { message: 'Enough' } },
    { reason: { code: 'input' } },
    { value: expected },
  ]);
});

test('a folder that holds no Whisper model is refused', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'config.json'), '{"model_type": "bert"}');
  await expect(Recogniser.load(new Runtime(), folder)).rejects.toThrow(/not a Whisper model/);
});

test.each([
  ['ends without disposing of the model', '', 0],
  ['exits while the model works', 'if (done > 0) setTimeout(() => process.exit(7), 80)', 7],
])('a program that %s ends cleanly', (_, onProgress, status) => {
  const program = `
    import { Runtime } from '${pathToFileURL(join(root, 'dist/nn/runtime.js'))}';
    import { Recogniser } from '${pathToFileURL(join(root, 'dist/speech/recogniser.js'))}';
    const recogniser = await Recogniser.load(new Runtime({ threads: 2 }));
    await recogniser.transcribe(process.argv[1], {}, { onProgress({ done }) { ${onProgress} } });`;
  const result = spawnSync(process.execPath, ['--input-type=module', '-e', program, wav(spoken(0, 2))]);
  expect({ status: result.status, stderr: `${result.stderr}` }).toEqual({ status, stderr: '' });
});
