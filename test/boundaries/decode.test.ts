import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decode } from '../../src/boundaries/decode.ts';
import { cohesionFeatures } from '../../src/features/cohesion.ts';
import { softLabels } from '../../src/features/labels.ts';
import { floats, row } from '../../src/nn/tensor.ts';

/** A sentence every five seconds. */
function scored(scores) {
  const sentences = scores.map((_, index) => ({ start: 5 * index, end: 5 * index + 5, text: 'Words.' }));
  return { transcript: { sentences, duration: 5 * scores.length }, scores };
}

const peaks = (length, heights) => scored(Array.from({ length }, (_, index) => heights[5 * index] ?? 0.001));
const starts = (episode, constraints, isRanked = true) =>
  decode(episode, { calibrationScale: 1.3, isRanked }, constraints).map(({ start }) => start);

test('a boundary whose chance is spread over neighbours lands once, on the likeliest', () => {
  expect(starts(peaks(200, { 295: 0.2, 300: 0.4, 305: 0.2, 700: 0.6, 900: 0.04 }))).toEqual([300, 700]);
});

test('detail adds and removes the least sure boundaries', () => {
  const episode = peaks(400, { 300: 0.9, 700: 0.8, 1100: 0.7, 1500: 0.1 });
  expect(starts(episode, { detail: 'coarse' })).toEqual([300]);
  expect(starts(episode)).toEqual([300, 700, 1100]);
  expect(starts(episode, { detail: 'fine' })).toEqual(expect.arrayContaining([300, 700, 1100, 1500]));
});

test("the show's usual pace settles a doubtful count, but not a clear one", () => {
  const counts = (heights) => {
    const episode = peaks(
      720,
      Object.fromEntries(heights.map((height, index) => [250 * (index + 1), height])),
    );
    return [4, 20].map((pace) => decode(episode, { calibrationScale: 1.3, chaptersPerHour: pace }).length);
  };
  const [few, many] = counts(Array.from({ length: 12 }, (_, index) => 0.3 - index / 70));
  expect(few).toBeLessThan(many - 2);
  expect(counts([...Array(7).fill(0.95), 0.1, 0.1])).toEqual([7, 7]);
});

test.each([true, false])("a show's own pace outranks the model's (ranked: %s)", (isRanked) => {
  const episode = peaks(
    720,
    Object.fromEntries(Array.from({ length: 12 }, (_, index) => [250 * (index + 1), 0.6 - index / 40])),
  );
  const config = { calibrationScale: 1, chaptersPerHour: 15, isRanked };
  expect(decode(episode, config).length).toBeGreaterThan(10);
  expect(decode(episode, config, { chaptersPerHour: 3 }).length).toBeLessThan(9);
});

test("a ranker's confidences follow the show's pace, but a slow show's sure boundaries stay", () => {
  const at = (chaptersPerHour, heights) =>
    decode(peaks(720, heights), { calibrationScale: 1, isRanked: true }, { chaptersPerHour });
  const doubtful = { 500: 0.5, 1500: 0.3, 2500: 0.2 };
  expect(at(8, doubtful)[0].confidence).toBeGreaterThan(0.7);
  expect(at(2, doubtful)[0].confidence).toBeLessThan(0.4);
  expect(at(2, { 500: 0.95, 1500: 0.95, 2500: 0.95 })).toHaveLength(3);
});

test("many weak candidates don't double the count that a show's pace asks for", () => {
  const weak = Object.fromEntries(Array.from({ length: 30 }, (_, at) => [110 * (at + 1), 0.4 - at / 120]));
  const boundaries = decode(
    peaks(720, weak),
    { calibrationScale: 1, isRanked: true },
    { chaptersPerHour: 8 },
  );
  expect(boundaries.length + 1).toBeGreaterThanOrEqual(8);
  expect(boundaries.length + 1).toBeLessThan(16);
});

test('a jingle too near the top to start a chapter leaves the start to its sentence', () => {
  const episode = peaks(200, { 20: 0.9, 300: 0.9 });
  const jingles = [
    { start: 6, end: 20 },
    { start: 296, end: 300 },
  ];
  expect(starts({ ...episode, jingles })).toEqual([20, 296]);
});

test('an episode on one subject, a clip and silence are one chapter each', () => {
  expect([
    starts(peaks(200, {})),
    starts(peaks(6, { 15: 1 }), { detail: 'fine' }),
    starts(scored([])),
  ]).toEqual([[], [], []]);
});

const anyScores = fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { minLength: 20, maxLength: 150 });

test('a count is met exactly while there are sentences enough', () => {
  const holds = (scores, count, isRanked) => {
    expect(new Set(starts(scored(scores), { count }, isRanked)).size).toBe(count - 1);
  };
  fc.assert(fc.property(anyScores, fc.integer({ min: 1, max: 20 }), fc.boolean(), holds), { seed: 1 });
});

test('no chapter is shorter than the minimum, the first and last included', () => {
  const holds = (scores, minLength, isRanked) => {
    const edges = [0, ...starts(scored(scores), { minLength, detail: 'fine' }, isRanked), 5 * scores.length];
    for (const [index, end] of edges.slice(1).entries())
      expect(end - edges[index]).toBeGreaterThanOrEqual(minLength);
  };
  fc.assert(fc.property(anyScores, fc.integer({ min: 1, max: 100 }), fc.boolean(), holds), { seed: 1 });
});

test('coarse starts are among the normal ones, and those among the fine ones', () => {
  const holds = (scores) => {
    const [coarse, normal, fine] = ['coarse', 'normal', 'fine'].map((detail) =>
      starts(scored(scores), { detail }),
    );
    expect(normal).toEqual(expect.arrayContaining(coarse));
    expect(fine).toEqual(expect.arrayContaining(normal));
  };
  fc.assert(fc.property(anyScores, holds), { seed: 1 });
});

test('two sure boundaries may enclose a brief, and two doubtful ones as near are one boundary', () => {
  expect(starts(peaks(200, { 300: 0.8, 320: 0.7, 700: 0.45, 720: 0.4 }))).toEqual([300, 320, 700]);
});

test('a label is shared between the starts nearest to its time', () => {
  const labels = softLabels({ ...scored(Array(20).fill(0)), boundaries: [52.5] });
  expect(labels[10]).toBeCloseTo(labels[11]);
  expect(labels[10] + labels[11]).toBeGreaterThan(0.9);
  expect(labels.reduce((total, label) => total + label)).toBeCloseTo(1);
});

test('cohesion is lowest where meaning and words change', () => {
  const topics = Array.from({ length: 20 }, (_, index) => Number(index >= 10));
  const embeddings = floats(
    topics.flatMap((topic) => [topic, 1 - topic]),
    [20, 2],
  );
  const features = cohesionFeatures(
    embeddings,
    topics.map((topic) => Array(15).fill(100 + topic)),
  );
  // Columns 0 and 5 compare one sentence on each side, by meaning and by words.
  const at = (sentence) =>
    [0, 5].map((column) => Math.round(row(features, sentence)[column] * 1000) / 1000 + 0);
  expect([at(9), at(10), at(11)]).toEqual([
    [1, 1],
    [-1, 0],
    [1, 1],
  ]);
});
