import { expect, test } from 'vitest';
import { leaningFeatures } from '../../src/features/cohesion.ts';
import { MOVES } from '../../src/features/discourse/markers.ts';
import { Encoders } from '../../src/features/encoders.ts';
import { MINILM } from '../../src/features/sentence-encoder.ts';
import { LENGTH_COLUMNS } from '../../src/features/timing.ts';
import { ResultCache } from '../../src/files/result-cache.ts';
import { Runtime } from '../../src/nn/runtime.ts';
import { column, floats } from '../../src/nn/tensor.ts';
import { gradedLabels } from '../../tools/boundaries/graded-labels.ts';

const encoders = new Encoders(new Runtime({ threads: 1 }), new ResultCache(), MINILM, new Map());

function episodeOf(texts: string[]) {
  const sentences = texts.map((text, index) => ({ start: 20 * index, end: 20 * index + 20, text }));
  return { transcript: { sentences, duration: 20 * texts.length, language: 'en' } };
}

test("a topic's first sentence leans furthest ahead, and the one before it furthest back", () => {
  const topics = Array.from({ length: 20 }, (_, index) => Number(index >= 10));
  const embeddings = floats(
    topics.flatMap((topic) => [topic, 1 - topic]),
    [20, 2],
  );
  const features = leaningFeatures(
    embeddings,
    topics.map((topic) => Array(15).fill(100 + topic)),
  );
  const leans = column(features, 2);
  expect(leans[10]).toBeCloseTo(Math.max(...leans));
  expect(leans[9]).toBeCloseTo(Math.min(...leans));
  expect(leans[10] - leans[9]).toBeGreaterThan(3);
});

test('a move that is made all the time counts for less than a rare one', async () => {
  const weightAmong = async (other: string) => {
    const episode = episodeOf(['Moving on.', ...Array(4).fill(other), ...Array(5).fill('Bees fly.')]);
    return column(await encoders.encode('relative-discourse', episode, {}), MOVES.indexOf('movesOn'))[0];
  };
  expect(await weightAmong('Bees fly.')).toBeGreaterThan(2 * (await weightAmong('Moving on.')));
});

test('a script that needs more letters has the same relative lengths', async () => {
  const lengthsAt = async (letters: number) => {
    const episode = episodeOf([1, 4, 2].map((times) => 'a'.repeat(times * letters)));
    return [...column(await encoders.encode('relative-timing', episode, {}), LENGTH_COLUMNS[1])];
  };
  expect(await lengthsAt(300)).toEqual((await lengthsAt(100)).map((length) => expect.closeTo(length, 1)));
});

test("grades take most of the makers' boundaries, and the greater change takes more", () => {
  const example = { ...episodeOf(Array(5).fill('Bees fly.')), show: 'show', name: 'one', boundaries: [20] };
  const grades = [
    { start: 40, grade: 0.8 },
    { start: 80, grade: 0.4 },
  ];
  expect([...gradedLabels(example, grades)]).toEqual(
    [0, 0.2, 0.64, 0, 0.16].map((label) => expect.closeTo(label)),
  );
  expect(gradedLabels(example)[1]).toBeCloseTo(1);
});
