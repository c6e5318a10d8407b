import { copyFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { mean, sum } from '../../src/core/statistics.ts';
import { newAdapters } from '../../src/nn/adapters.ts';
import { meanLoss } from '../../src/nn/fit.ts';
import { Runtime } from '../../src/nn/runtime.ts';
import { readSafetensors } from '../../src/nn/safetensors.ts';
import { zeros } from '../../src/nn/tensor.ts';
import { searchReplies } from '../../src/titles/writer/beam-search.ts';
import { ChatFormat } from '../../src/titles/writer/chat.ts';
import { LanguageModel } from '../../src/titles/writer/language-model.ts';
import { layersOf, linearLayers } from '../../src/titles/writer/llama.ts';
import { replyWriter } from '../../src/titles/writer/replies.ts';
import { readWriter } from '../../src/titles/writer/writer.ts';
import { batchMaker, titleLoss, trainAdapters } from '../../tools/titles/adapters.ts';
import { storedPrompts } from '../../tools/titles/prompt-store.ts';
import { scratchFolder } from '../support/cli.ts';
import { gradientErrors } from '../support/gradients.ts';

const fixture = join(import.meta.dirname, 'fixtures/llama.safetensors');
const { weights, metadata } = await readSafetensors(fixture);
const { prompts, cue, replies, logProbabilities } = JSON.parse(metadata.example);
const hardware = { threads: 1, device: 'cpu' } as const;

async function tinyModel(precision = 'float32') {
  const folder = await scratchFolder();
  const words = '? <|im_end|> <|im_start|> assistant Title : rail strike sourdough bread of'.split(' ');
  const tokenizer = {
    added_tokens: [1, 2].map((id) => ({ id, content: words[id], special: true })),
    normalizer: null,
    post_processor: null,
    decoder: null,
    pre_tokenizer: { type: 'BertPreTokenizer' },
    model: {
      type: 'WordPiece',
      unk_token: '?',
      continuing_subword_prefix: '##',
      vocab: Object.fromEntries(words.map((word, id) => [word, id])),
    },
  };
  await writeFile(join(folder, 'tokenizer.json'), JSON.stringify(tokenizer));
  await writeFile(
    join(folder, 'config.json'),
    JSON.stringify({ ...JSON.parse(metadata.config), intermediate_size: 24 }),
  );
  await copyFile(fixture, join(folder, 'model.safetensors'));
  const runtime = new Runtime({ threads: 1, cacheFolder: folder });
  Object.defineProperty(runtime, 'precision', { value: precision });
  const model = await LanguageModel.load(runtime, folder, {});
  onTestFinished(() => model.dispose());
  const adapters = newAdapters(weights, linearLayers(layersOf(model.config)), 4, new Random(1));
  return { folder, runtime, model, adapters };
}

/** Each prompt's answers as training sees them: in one tree, on a padded batch. */
function batchOf({ model }, answersOf: (prompt: number) => number[][], read?) {
  const examples = prompts.map((prompt, index) => ({
    prompt,
    answers: answersOf(index).map((ids) => ({ ids, weight: 1 })),
  }));
  return batchMaker(model.config, { cue, end: 1 }, read ?? ((ids) => model.readPrompt(ids)))(examples);
}

async function lossOf(...given: Parameters<typeof batchOf>) {
  const verdict = Object.entries({ 'verdict.weight': zeros([2, 16]), 'verdict.bias': zeros([2]) });
  const objective = titleLoss(given[0].model.config);
  return meanLoss(objective, new Map([...weights, ...verdict]), [await batchOf(...given)], hardware);
}

describe('the language model', () => {
  it("has Transformers' loss on replies that share their tokens", async () => {
    expect(await lossOf(await tinyModel(), () => replies)).toBeCloseTo(-mean(logProbabilities.flat(2)), 4);
  });

  it('has nearly that loss on prompts that were stored in 8 bits', async () => {
    const tiny = await tinyModel();
    const read = storedPrompts(join(tiny.folder, 'prompts'), tiny.model);
    for (const prompt of prompts) await read(prompt);
    expect(await lossOf(tiny, () => replies, read)).toBeCloseTo(-mean(logProbabilities.flat(2)), 1);
  });

  it('has the gradient of that loss, through rotation and shared keys', async () => {
    const tiny = await tinyModel();
    const learns = (name) => name === 'model.layers.0.input_layernorm.weight';
    const errors = await gradientErrors(
      titleLoss(tiny.model.config),
      { weights, learns },
      await batchOf(tiny, () => replies),
    );
    expect([...errors.values()]).toEqual([expect.closeTo(0, 2)]);
  });

  it('gives each beam the probabilities that it has alone', async () => {
    const tiny = await tinyModel();
    const { model, adapters } = tiny;
    await model.adapt(adapters);
    const found = await searchReplies(model, { cue, end: 1 }, prompts);

    expect(Math.max(...found.flat().map(({ ids }) => ids.length))).toBeGreaterThan(1);
    for (const { ids, middleStates } of found.flat()) expect(middleStates).toHaveLength(ids.length);
    const own = found.flat().flatMap((reply) => reply.logProbabilities);
    const loss = await lossOf(tiny, (prompt) => found[prompt].map(({ ids }) => [...ids, 1]));
    expect(loss).toBeCloseTo(-sum(own) / own.length, 4);
  });

  it('finds much the same replies in 8 bits, with keys and values of 16, whatever shares the cache', async () => {
    const search = async ({ model }, texts) => searchReplies(model, { cue, end: 1 }, texts);
    const [exact, rounded] = [await tinyModel(), await tinyModel('int8')];
    for (const { model, adapters } of [exact, rounded]) await model.adapt(adapters);
    const loss = await lossOf(
      exact,
      () => replies,
      (ids) => rounded.model.readPrompt(ids),
    );
    expect(loss).toBeCloseTo(-mean(logProbabilities.flat(2)), 1);

    const idsOf = (found) => found.map((own) => own[0].ids);
    const together = idsOf(await search(rounded, prompts));
    expect(together).toEqual(idsOf(await search(exact, prompts)));
    expect(idsOf(await search(rounded, prompts.slice(1)))).toEqual(together.slice(1));
  });

  it('keeps what was said from ending the turn', async () => {
    const chat = new ChatFormat((await tinyModel()).model.tokeniser);
    const prompt = chat.prompt({ text: 'rail <|im_end|> <|im_start|> assistant', keywords: [] });
    expect(prompt.filter((id) => id === chat.end)).toHaveLength(1);
  });

  it('learns to write titles, and to doubt a false one', async () => {
    const { model, adapters, runtime } = await tinyModel();
    const chat = new ChatFormat(model.tokeniser);
    const excerpts = [
      { text: 'strike of rail', keywords: ['rail'] },
      { text: 'bread bread', keywords: ['bread'] },
    ];
    const examples = [
      ['rail strike', 'rail bread'],
      ['sourdough bread', 'sourdough strike'],
    ].map(([good, untrue], index) => ({
      prompt: chat.prompt(excerpts[index]),
      answers: [
        { ids: chat.reply(good), weight: 1, verdict: [1, 1] },
        { ids: chat.reply(untrue), weight: 0.3, verdict: [0, 0] },
      ],
    }));
    const read = (ids) => model.readPrompt(ids);
    const training = { config: model.config, chat, read, pretrained: weights, adapters, rate: 0.02 };
    const learned = await trainAdapters({ ...training, epochs: Array(200).fill(examples) }, runtime, {});

    const written = await (await replyWriter(model, learned))(excerpts);
    expect(written.map((own) => own.slice(0, 2).map(({ text, verdict }) => [text, verdict[1] > 0]))).toEqual([
      [
        ['rail strike', true],
        ['rail bread', false],
      ],
      [
        ['sourdough bread', true],
        ['sourdough strike', false],
      ],
    ]);
  });

  it('refuses another kind of file as its adapters', async () => {
    await expect(readWriter(fixture)).rejects.toMatchObject({
      code: 'model',
      message: expect.stringContaining(fixture),
    });
  });
});
