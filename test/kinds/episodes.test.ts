import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readModel } from '../../src/boundaries/model.ts';
import { Random } from '../../src/core/random.ts';
import { MINILM } from '../../src/features/sentence-encoder.ts';
import { formatTranscript, readTranscript, Segue, train, writeChapters } from '../../src/index.ts';
import { encodeSafetensors } from '../../src/nn/safetensors.ts';
import { floats, sizeOf } from '../../src/nn/tensor.ts';
import { Chapterer } from '../../src/pipeline/chapterer.ts';
import { PipelineContext } from '../../src/pipeline/context.ts';
import { speak } from '../../tools/kinds/speak.ts';
import { example } from '../support/audio.ts';
import { scratchFolder } from '../support/cli.ts';
import { ADVERTS, BRIEFS, GERMAN, SHOW, TALK } from './passages.ts';

const context = new PipelineContext({});
const shipped = new Chapterer(context);
afterAll(() => shipped.dispose());

/** The chapters, short of their topics' titles, which take the most time. */
async function draft(transcript, options = {}, chapterer = shipped) {
  const episode = { transcript };
  const scored = options.at ? { scores: [] } : await chapterer.score(episode, {});
  return { chapters: await chapterer.draft(episode, scored, options, {}) };
}

const { intro, bread, jupiter, tire, bees, interest } = SHOW;
const hostRead = ADVERTS['read by the host'];
const advertsOf = ({ chapters }) => chapters.filter(({ kind }) => kind === 'advert');

/** The example show, with a passage in the middle of a topic. */
function interruptedBy(passage: string) {
  const middle = jupiter.indexOf('. ', jupiter.length / 2) + 1;
  const [before, after] = [jupiter.slice(0, middle), jupiter.slice(middle + 1)];
  const { transcript, spans } = speak([intro, bread, before, passage, after, tire, bees, interest]);
  return { transcript, span: spans[3] };
}

test.each(Object.entries(ADVERTS))('an advert within a topic is a chapter: %s', async (_, passage) => {
  const { transcript, span } = interruptedBy(passage);
  const result = await draft(transcript);
  expect(advertsOf(result)).toMatchObject([{ ...span, title: expect.stringMatching(/^Sponsor/) }]);
});

test("an advert's words reach no topic's title", async () => {
  const segue = await Segue.load();
  const { transcript } = speak([bread, hostRead, jupiter]);
  const { chapters } = await segue.chapters(transcript).finally(() => segue.dispose());
  const titles = chapters.map(({ title }) => title);
  expect(titles.filter((title) => /fernway|luggage|carry-on/i.test(title))).toEqual(['Sponsor: Fernway']);
});

test.each(Object.entries(TALK))('%s is no advert', async (_, passage) => {
  expect(advertsOf(await draft(interruptedBy(passage).transcript))).toEqual([]);
});

test("the example show's opening is its intro, and its last topic is no outro", async () => {
  const { chapters } = await draft(await readTranscript(example('vtt')));
  expect(chapters.filter(({ kind }) => kind)).toMatchObject([{ start: 0, kind: 'intro', title: 'Intro' }]);
});

test('an episode may open with an advert, and have another after its credits', async () => {
  const credits = `That's all for this week. Our show is produced by a very small team. If you enjoyed it, please leave
    us a review. Thanks for listening, and see you next time.`;
  const { transcript, spans } = speak([
    ADVERTS.inserted,
    `${bread} ${jupiter}`,
    `${tire} ${bees}`,
    credits,
    hostRead,
  ]);
  const { chapters } = await draft(transcript, { at: spans.map(({ start }) => start) });
  expect(chapters.map(({ title }) => title)).toEqual([
    'Sponsor',
    undefined,
    undefined,
    'Outro',
    'Sponsor: Fernway',
  ]);
});

test("a user's starts are kept, and a topic that holds an advert is not one", async () => {
  const { transcript, span } = interruptedBy(hostRead);
  const at = [0, span.start, span.end + 120];
  const result = await draft(transcript, { at });
  expect([result.chapters.map(({ start }) => start), advertsOf(result)]).toEqual([at, []]);
});

test('a German advert has a German label', async () => {
  const { transcript, spans } = speak([GERMAN.before, GERMAN.advert, GERMAN.after], 'de');
  expect(advertsOf(await draft(transcript))).toMatchObject([{ ...spans[1], title: 'Werbung: Radwerk' }]);
  expect(advertsOf(await draft(speak([GERMAN.before, GERMAN.after], 'de').transcript))).toEqual([]);
});

test('a German episode has an intro and an outro', async () => {
  const { intro, before, after, credits } = GERMAN;
  const { transcript, spans } = speak([intro, `${before} ${after}`, `${after} ${before}`, credits], 'de');
  const { chapters } = await draft(transcript, { at: spans.map(({ start }) => start) });
  expect(chapters.map(({ kind }) => kind)).toEqual(['intro', undefined, undefined, 'credits']);
});

test.each([
  ['en', [`${bread} ${jupiter}`, `${tire} ${bees}`]],
  ['de', [GERMAN.after, GERMAN.after]],
])('news briefs that open and close a bulletin are no intro or outro: %s', async (language, topics) => {
  const kinds = [];
  for (const [index, brief] of BRIEFS[language].entries()) {
    const { transcript, spans } = speak([BRIEFS[language].at(index - 1), ...topics, brief], language);
    const { chapters } = await draft(transcript, { at: spans.map(({ start }) => start) });
    kinds.push([chapters[0].kind, chapters[3].kind]);
  }
  expect(kinds).toEqual(Array(4).fill([undefined, undefined]));
});

/** A BERT as wide as the base models, with no layers and random vectors for MiniLM's commonest words. */
async function writeWideTextModel(folder: string) {
  const [width, words] = [768, 3000];
  const { runtime } = context;
  const config = await runtime.json(MINILM, 'config.json', {});
  const tokeniser = await runtime.json(MINILM, 'tokenizer.json', {});
  tokeniser.model.vocab = Object.fromEntries(
    Object.entries(tokeniser.model.vocab).filter(([, id]) => id < words),
  );
  const random = new Random(1);
  const weights = new Map(
    Object.entries({
      'word_embeddings.weight': [words, width],
      'position_embeddings.weight': [128, width],
      'token_type_embeddings.weight': [1, width],
      'LayerNorm.weight': [width],
      'LayerNorm.bias': [width],
    }).map(([name, dims]) => {
      const values = Float32Array.from({ length: sizeOf(dims) }, () => random.uniform() - 0.5);
      return [`embeddings.${name}`, floats(values, dims)];
    }),
  );
  mkdirSync(folder);
  writeFileSync(
    join(folder, 'config.json'),
    JSON.stringify({ ...config, hidden_size: width, num_hidden_layers: 0 }),
  );
  writeFileSync(join(folder, 'tokenizer.json'), JSON.stringify(tokeniser));
  writeFileSync(join(folder, 'model.safetensors'), encodeSafetensors({ weights, metadata: {} }));
  return folder;
}

test("a user's model with a 768-wide text encoder leaves adverts as they were", async () => {
  const [show, work] = [scratchFolder(), scratchFolder()];
  for (const seed of [1, 2, 3]) {
    const { transcript, spans } = speak(new Random(seed).shuffled(Object.values(SHOW)));
    writeFileSync(join(show, `${seed}.vtt`), formatTranscript(transcript, 'vtt'));
    const chapters = spans.map(({ start }) => ({ start, title: 'Topic' }));
    await writeChapters(join(show, `${seed}.chapters.json`), { chapters, generated: false });
  }
  const model = join(work, 'model');
  const textModel = await writeWideTextModel(join(work, 'wide'));
  await train([show], { output: model, textModel, encoders: ['minilm'], epochs: 2, cache: false });
  expect((await readModel(model)).encoders).toMatchObject([{ width: 768 }]);

  const { transcript, span } = interruptedBy(hostRead);
  const own = new Chapterer(context, await readModel(model));
  const result = await draft(transcript, {}, own).finally(() => own.dispose());
  expect(advertsOf(result)).toMatchObject([{ ...span, title: 'Sponsor: Fernway' }]);
  expect(advertsOf(result)[0].confidence).toBe(advertsOf(await draft(transcript))[0].confidence);
});
