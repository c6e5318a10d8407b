import { afterAll, expect, test } from 'vitest';
import { decode } from '../../src/boundaries/decode.ts';
import { marginals } from '../../src/boundaries/ranker/lattice.ts';
import { Random } from '../../src/core/random.ts';
import { logit, sigmoid, sum } from '../../src/core/statistics.ts';
import { readTranscript, Segue } from '../../src/index.ts';
import { dot } from '../../src/nn/tensor.ts';
import { fitRanker } from '../../src/training/fit-ranker.ts';
import { fitCombiner } from '../../tools/boundaries/fit-combiner.ts';
import { example } from '../support/audio.ts';

const WEIGHTS = { starts: Float32Array.of(1.5, -0.5), arcs: Float32Array.of(-1, 0.5) };

function randomLattice(candidates, random) {
  const features = () => Float32Array.of(2 * random.uniform() - 1, 2 * random.uniform() - 1);
  const nodes = [...Array(candidates + 2).keys()];
  return {
    starts: nodes.slice(2).map(features),
    arcs: nodes.flatMap((from) => nodes.slice(from + 1).map((to) => ({ from, to, features: features() }))),
  };
}

/** Every way to chapter the lattice, with its probability. */
function paths({ starts, arcs }) {
  const all = Array.from({ length: 2 ** starts.length }, (_, bits) => {
    const labels = starts.map((_, index) => Boolean((bits >> index) & 1));
    const nodes = [0, ...labels.flatMap((label, index) => (label ? index + 1 : [])), starts.length + 1];
    const taken = arcs.filter(
      ({ from, to }) => nodes.includes(from) && nodes[nodes.indexOf(from) + 1] === to,
    );
    const score =
      sum(taken.map(({ features }) => dot(features, WEIGHTS.arcs))) +
      sum(starts.map((features, index) => (labels[index] ? dot(features, WEIGHTS.starts) : 0)));
    return { labels, odds: Math.exp(score) };
  });
  const total = sum(all.map(({ odds }) => odds));
  return all.map(({ labels, odds }) => ({ labels, odds: odds / total }));
}

test("a candidate's probability is that of all the paths through it", () => {
  const lattice = randomLattice(6, new Random(1));
  const expected = lattice.starts.map((_, index) =>
    sum(paths(lattice).map(({ labels, odds }) => (labels[index] ? odds : 0))),
  );
  expect(marginals(lattice, WEIGHTS).starts).toEqual(
    expected.map((probability) => expect.closeTo(probability, 5)),
  );
});

test('fitting a ranker finds the weights that made the labels', () => {
  const random = new Random(2);
  const lattices = Array.from({ length: 20 }, () => randomLattice(4, random));
  const { starts, arcs } = fitRanker(
    lattices.flatMap((lattice) => paths(lattice).map((path) => ({ ...lattice, ...path }))),
    random,
  );
  expect([...starts, ...arcs]).toEqual(
    [...WEIGHTS.starts, ...WEIGHTS.arcs].map((weight) => expect.closeTo(weight, 0.7)),
  );
});

test('fitting a combiner weighs the evidence that tells, and ignores noise', () => {
  const random = new Random(3);
  const draw = () => Float32Array.from({ length: 5000 }, () => 4 * random.uniform() - 2);
  const evidence = { bilstm: draw().map((value) => sigmoid(value - 2)), noise: draw() };
  const sentences = Array.from(evidence.noise, (_, index) => ({ start: 30 * index }));
  const boundaries = sentences
    .filter((_, index) => random.uniform() < sigmoid(0.5 * logit(evidence.bilstm[index])))
    .map(({ start }) => start);
  expect(
    fitCombiner([{ transcript: { sentences }, boundaries, evidence, odds: 1 }], ['bilstm', 'noise']),
  ).toEqual({
    bilstm: expect.closeTo(0.5, 0.8),
    noise: expect.closeTo(0, 0.8),
  });
});

const segue = await Segue.load();
afterAll(() => segue.dispose());

const TALK = [
  'We had the bridge inspected twice that winter.',
  'The engineers found cracks in both of the northern piers.',
  'So the council closed it, and traffic went round by the ford.',
  'It took them until the summer to find the money for the repairs.',
  'The first crane arrived on a barge at the end of June.',
  'People stood on the bank all day to watch it work.',
  'The old stones were lifted out one by one and numbered.',
  'Most of them were sound, and went back where they had been.',
  'By October the first lorry had crossed again.',
  'The mayor cut a ribbon, and the school band played.',
  'In the end the work cost less than anyone had feared.',
  'The bridge has not been closed for a day since.',
];

function spoken(texts, language = 'en') {
  const sentences = texts.map((text, index) => ({ text, start: 6 * index, end: 6 * index + 6 }));
  return { sentences, duration: 6 * texts.length, language };
}

async function startsIn(...transcripts) {
  const starts = [];
  for (const transcript of transcripts)
    starts.push(
      decode(await segue.analyse(transcript), { calibrationScale: 1, isRanked: true }).map(
        ({ start }) => start,
      ),
    );
  return starts;
}

test('a numbered part starts a chapter, and a teased one starts after its teaser', async () => {
  const teaser = ['When we come back, how the bridge was mended.', 'Stay with us.'];
  const [numbered, teased] = await startsIn(
    spoken([...TALK, 'Act two.', ...TALK]),
    spoken([...TALK, ...teaser, ...TALK.slice(4), ...TALK]),
  );
  expect(numbered).toContain(6 * TALK.length);
  expect(teased).toContain(6 * (TALK.length + teaser.length));
  expect(teased).not.toContain(6 * TALK.length);
});

test("passing mentions of a book's chapters take no chapter away", async () => {
  const plain = await readTranscript(example('vtt'));
  const said = {
    8: 'Chapter two, I believe, goes into that.',
    30: 'Chapter three, as I recall, has the rest.',
  };
  const sentences = plain.sentences.map((sentence, index) => ({
    ...sentence,
    text: said[index] ?? sentence.text,
  }));
  const [before, after] = await startsIn(plain, { ...plain, sentences });
  expect(before.length).toBeGreaterThan(2);
  expect(after).toEqual(expect.arrayContaining(before));
});

test.each([
  ['one sentence', spoken(['Hello.'])],
  ['only fillers', spoken(Array(40).fill('Yes.'))],
  ['one sentence over and over', spoken(Array(40).fill(TALK[3]))],
  ['no length', { sentences: TALK.map((text) => ({ text, start: 0, end: 0 })), duration: 0, language: 'en' }],
])('an episode of %s gets probabilities', async (_, transcript) => {
  const { scores } = await segue.analyse(transcript);
  expect(scores.filter((score) => score >= 0 && score <= 1)).toHaveLength(transcript.sentences.length);
});
