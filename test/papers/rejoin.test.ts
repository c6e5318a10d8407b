import { expect, test } from 'vitest';
import type { Example } from '../../src/core/episode.ts';
import { Random } from '../../src/core/random.ts';
import { hardLabels } from '../../src/features/labels.ts';
import { floats } from '../../src/nn/tensor.ts';
import { FOLDS, featuresOf, storyFolds } from '../../src/papers/joining/rejoin.ts';
import { Crops } from '../../src/training/crops.ts';
import { PRESETS } from '../../src/training/presets.ts';

const STORIES = 48;

/** Shows of four stories. A sentence's text is its story's number, and its feature is that too. */
function shows(reader: (story: number) => string | undefined): Example[] {
  return Array.from({ length: STORIES / 4 }, (_, show) => {
    const stories = [0, 1, 2, 3].map((place) => 4 * show + place);
    const sentences = stories
      .flatMap((story) => Array(2 + (story % 3)).fill(story))
      .map((story, index) => ({
        text: `${story}`,
        start: 3 * index,
        end: 3 * index + 2,
        speaker: reader(story),
      }));
    const boundaries = stories
      .slice(1)
      .map((story) => sentences.find(({ text }) => text === `${story}`)!.start);
    return {
      name: `${show}`,
      show: '',
      boundaries,
      transcript: { sentences, duration: 3 * sentences.length },
    };
  });
}

const numbers = ({ transcript }: Example) => transcript.sentences.map(({ text }) => Number(text));
const storiesIn = (some: Example[]) => [...new Set(some.flatMap(numbers))].sort();
const readersIn = (some: Example[]) =>
  some.flatMap(({ transcript }) => transcript.sentences.flatMap(({ speaker }) => speaker!.split(' and ')));

test('no story or reader of a test show is trained or validated on', () => {
  const duet = 47;
  const { split, tested, splitting } = storyFolds(
    shows((story) => (story === duet ? 'R0 and R1' : `R${story % 4}`)),
  );
  expect(splitting).toMatch(/^47 stories .* no story or reader/);
  expect(storiesIn(tested)).toHaveLength(STORIES - 1);
  for (let fold = 0; fold < FOLDS; fold++) {
    const { training, validation, test } = split(fold, 1);
    expect([training, validation, test].flatMap(storiesIn).sort()).toEqual(storiesIn(tested));
    expect(readersIn(test).filter((name) => readersIn([...training, ...validation]).includes(name))).toEqual(
      [],
    );
  }
});

test.each([undefined, 'Host'])(
  'where every reader is %s, the folds keep the stories apart, and say so',
  (name) => {
    const { tested, splitting } = storyFolds(shows(() => name));
    expect([storiesIn(tested).length, splitting]).toEqual([STORIES, expect.stringContaining('no story,')]);
  },
);

test('joining anew moves the boundaries with the features, and uses the same stories', () => {
  const given = shows(() => undefined);
  const known = new Map(given.map((show) => [show, floats(numbers(show), [numbers(show).length, 1])]));
  const { training, joinAnew } = storyFolds(given).split(0, 1);
  const [first, second] = [1, 2].map((seed) => joinAnew!(new Random(seed)));
  expect(first.map(numbers)).not.toEqual(second.map(numbers));
  expect(storiesIn(first)).toEqual(storiesIn(training));
  for (const show of first) {
    const { data } = featuresOf(show, known);
    expect([...data]).toEqual(numbers(show));
    expect(hardLabels(show)).toEqual(data.map((story, at) => Number(at > 0 && story !== data[at - 1])));
  }
});

test('too few stories are refused', () => {
  expect(() => storyFolds(shows(() => undefined).slice(0, 2))).toThrow(/have 8 chapters, .* need 12/);
});

test("a paper's stopping rule sees each validation sentence once", () => {
  const episodes = [600, 40, 256].map((length, number) => ({
    name: '',
    show: '',
    boundaries: [],
    transcript: {
      duration: length,
      sentences: Array.from({ length }, (_, start) => ({ text: '', start, end: start })),
    },
    features: [
      floats(
        Array.from({ length }, (_, index) => 1000 * (number + 1) + index),
        [length, 1],
      ),
    ],
  }));
  const design = { ...PRESETS.ghinassi.design, encoders: [{ name: 'rob', width: 1 }], textModel: '' };
  const seen = new Crops(episodes, design)
    .cover(2, 16)
    .flatMap((batch) => [...(batch['features/rob'].data as Float32Array)]);
  expect(seen.filter(Boolean).sort()).toEqual(episodes.flatMap(({ features }) => [...features[0].data]));
});
