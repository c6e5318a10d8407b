import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listen } from '../../src/audio/activity.ts';
import { atLevel, framesOf } from '../../src/audio/levels.ts';
import { withJingles, withSound } from '../../src/boundaries/audio.ts';
import { readModel } from '../../src/boundaries/model.ts';
import { shippedModel } from '../../src/boundaries/shipped.ts';
import { Random } from '../../src/core/random.ts';
import { correct } from '../../src/sound/correction.ts';
import { isSameSound, unpackFingerprint } from '../../src/sound/fingerprints.ts';
import { findLeadIns } from '../../src/sound/lead-ins.ts';
import { Listener } from '../../src/sound/listener.ts';
import { soundModel } from '../../src/sound/model.ts';
import { roomTone } from '../../tools/sound/library.ts';
import { produce } from '../../tools/sound/studio.ts';
import { JINGLE, OTHER_TUNE, play, RATE, SPEECH, topics, tune } from './support.ts';

const [first, second] = topics[0];

async function interludesIn(samples, block = 3 * RATE) {
  const listener = new Listener((await soundModel()).embedder);
  return (await listener.hearOut(listen(framesOf(samples, block)))).interludes;
}

const between = (sound) => play([first, sound, second]);
const heard = async (sound) => (await interludesIn(between(sound).samples))[0];
const jingle = await heard(JINGLE);

test('a pause holds music, another sound, or nothing', async () => {
  expect(jingle.music).toBeGreaterThan(0.8);
  expect([jingle.start, jingle.end]).toEqual(
    [0, 4].map((time) => expect.closeTo(first.samples.length / RATE + time, 0)),
  );
  expect((await heard(atLevel(roomTone(3 * RATE, new Random(1)), SPEECH - 6))).music).toBeLessThan(0.3);
  expect(await heard(new Float32Array(4 * RATE))).toBeUndefined();
});

test('a sound is known again when softer or cut short, and is not taken for another', async () => {
  const isJingle = async (sound) =>
    isSameSound(unpackFingerprint(jingle.fingerprint), unpackFingerprint((await heard(sound)).fingerprint));
  expect(await isJingle(JINGLE.subarray(0.7 * RATE).map((sample) => sample / 3))).toBe(true);
  expect(await isJingle(OTHER_TUNE)).toBe(false);
});

test('long music is heard to its end in blocks of any size, and the chapter starts after it', async () => {
  const { samples, sentences, sounds } = between(tune([0, 5, 9, 14], 45));
  const interludes = await interludesIn(samples);
  expect(interludes.map(({ start }) => start)).toEqual([expect.closeTo(sounds[0], 0)]);
  expect(interludes[0].end).toBeCloseTo(sentences[1].start, 0);
  expect((await interludesIn(samples, samples.length)).map(({ fingerprint }) => fingerprint)).toEqual([
    interludes[0].fingerprint,
  ]);
  expect((await correct(sentences, interludes, Float32Array.of(0, 0.5), new Map())).jingles).toEqual([]);
});

test('a jingle that swells in parts starts with its first, and a long sound counts as music', () => {
  const part = (start, end, level) => ({ ...jingle, start, end, level, music: 0 });
  const sentences = [
    { start: 0, end: 10 },
    { start: 17, end: 30 },
    { start: 33, end: 40 },
  ];
  const parts = [part(10, 11.5, -20), part(12, 14, -18), part(14.2, 16.8, -5), part(30, 33, -5)];
  expect([...findLeadIns(sentences, parts)]).toMatchObject([
    [1, { start: 10, end: 16.8, level: -5, music: 1 }],
    [2, { start: 30, end: 33, music: 0 }],
  ]);
});

/** Sentences half a minute apart, so that none is another's rival, and a jingle before those that are marked. */
function spaced(marks: { pause: number; plays: boolean }[]) {
  const sentences = marks.map((_, index) => ({
    text: 'Words.',
    start: 30 * index,
    end: 30 * index + 30 - (marks[index + 1]?.pause ?? 0),
  }));
  const interludes = marks.flatMap(({ pause, plays }, index) =>
    plays && index ? { ...jingle, start: 30 * index - pause, end: 30 * index } : [],
  );
  return { transcript: { sentences, duration: 30 * marks.length }, interludes };
}

test('a sound multiplies the odds by 16 at most, a silence by 2, and nothing by less than 0.4', async () => {
  const mark = fc.record({
    probability: fc.double({ min: 1e-4, max: 0.99, noNaN: true }),
    pause: fc.integer({ min: 1, max: 15 }),
    plays: fc.boolean(),
  });
  const odds = (probability) => probability / (1 - probability);
  const holds = async (marks) => {
    const { transcript, interludes } = spaced(marks);
    const { scores } = await correct(
      transcript.sentences,
      interludes,
      Float32Array.from(marks, ({ probability }) => probability),
      new Map(),
    );
    for (const [index, { probability, plays }] of marks.entries()) {
      expect(odds(scores[index]) / odds(probability)).toBeLessThan((plays ? 16 : 2) * 1.01);
      expect(odds(scores[index]) / odds(probability)).toBeGreaterThan(0.4 * 0.99);
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(mark, { maxLength: 30 }), holds), { seed: 1, numRuns: 30 });
});

test('music counts for more in an episode whose other music falls where the words change topic', async () => {
  const { transcript, interludes } = spaced(
    Array.from({ length: 200 }, (_, index) => ({ pause: index % 20 ? 0.5 : 5, plays: index % 20 === 0 })),
  );
  const atMusic = async (offset) => {
    const probabilities = Float32Array.from(transcript.sentences, (_, index) =>
      index % 20 === offset && index !== 100 ? 0.5 : 0.01,
    );
    return (await correct(transcript.sentences, interludes, probabilities, new Map())).scores[100];
  };
  expect(await atMusic(0)).toBeGreaterThan(3 * (await atMusic(10)));
});

test('the multilingual model is corrected, and one with a preset or an audio encoder is not', async () => {
  const model = await readModel(shippedModel('de'));
  const example = {
    ...spaced([0, 1, 2].map(() => ({ pause: 4, plays: true }))),
    name: 'ep',
    show: 'show',
    boundaries: [26, 56],
  };
  const probabilities = Float32Array.of(0, 0.2, 0.2);
  expect((await withSound(model, example, probabilities)).jingles).toHaveLength(2);
  expect(withJingles(model, [example]).weights.has('jingles.fingerprint.0')).toBe(true);
  for (const other of [
    { ...model, preset: 'ghinassi' },
    { ...model, encoders: [{ name: 'xvec', width: 1024 }] },
  ]) {
    expect(await withSound(other, example, probabilities)).toEqual({
      transcript: example.transcript,
      scores: probabilities,
    });
    expect(withJingles(other, [example])).toBe(other);
  }
});

test('a produced show has its jingles where its chapters start, and its sentences where it says', async () => {
  const library = {
    music: [tune([0, 3, 8], 8)],
    noises: [{ label: 'hiss', samples: roomTone(RATE, new Random(1)) }],
  };
  const chapters = topics.slice(0, 3).map((takes) => takes.slice(0, 2));
  const { samples, sentences, boundaries } = produce(
    chapters,
    { jingles: 1, signatures: [JINGLE], voices: 1 },
    library,
    new Random(1),
  );
  const interludes = await interludesIn(samples);
  expect(interludes.map(({ start }) => start)).toEqual(boundaries.map((time) => expect.closeTo(time, 0)));
  expect(interludes.map(({ end }, index) => Math.floor(sentences[2 * index + 2].start - end))).toEqual([
    0, 0,
  ]);
});
