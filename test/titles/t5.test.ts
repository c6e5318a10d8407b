import { copyFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { meanLoss } from '../../src/nn/fit.ts';
import { Runtime } from '../../src/nn/runtime.ts';
import { encodeSafetensors, readSafetensors } from '../../src/nn/safetensors.ts';
import { Session } from '../../src/nn/session.ts';
import { row } from '../../src/nn/tensor.ts';
import { TitleGenerator } from '../../src/titles/generator/generator.ts';
import { readerGraph, readPrompt, stepperGraph } from '../../src/titles/generator/graphs.ts';
import { START } from '../../src/titles/generator/t5.ts';
import { titleLoss, toBatch, trainAdapters } from '../../tools/titles/adapters.ts';
import { scratchFolder } from '../support/cli.ts';

const fixture = join(import.meta.dirname, 'fixtures/t5.safetensors');
const { weights, metadata } = await readSafetensors(fixture);
const config = JSON.parse(metadata.config);
const examples = JSON.parse(metadata.examples);
const hardware = { threads: 1, device: 'cpu' } as const;

describe('T5', () => {
  it('has the smoothed loss that Transformers has, on a padded batch', async () => {
    const loss = await meanLoss(titleLoss(config, 0.1), weights, [toBatch(examples)], hardware);
    expect(loss).toBeCloseTo(weights.get('loss').data[0], 4);
  });

  it("gives Transformers' chances token by token, whatever other beams say", async () => {
    const open = (build) => Session.open(build(weights, config, 'float32').encode(), hardware);
    const sessions = { reader: await open(readerGraph), stepper: await open(stepperGraph) };
    const allowed = [7, 1, 4, 11, 2];
    const { data, dims } = weights.get('logits');
    for (const [example, { prompt, title }] of examples.entries()) {
      const grow = await readPrompt(sessions, prompt, allowed);
      for (const [place, id] of [START, ...title].entries()) {
        const parent = place === 0 ? undefined : 2 * place - 1;
        const chances = await grow([
          { id: 3, parent },
          { id, parent },
        ]);
        const logits = allowed.map((token) => data[(example * dims[1] + place) * dims[2] + token]);
        const total = Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit), 0));
        expect([...row(chances, 1)]).toEqual(logits.map((logit) => expect.closeTo(logit - total, 4)));
      }
    }
  });
});

describe('adapters', { timeout: 60_000 }, () => {
  async function tinyModel() {
    const base = await scratchFolder();
    const pieces = '<pad> </s> <unk> , : ? ▁rail ▁strike ▁sour dough ▁bread ▁of'.split(' ');
    const tokenizer = {
      added_tokens: [],
      normalizer: null,
      post_processor: null,
      decoder: null,
      pre_tokenizer: { type: 'Metaspace', replacement: '▁', prepend_scheme: 'always' },
      model: { type: 'Unigram', unk_id: 2, vocab: pieces.map((piece) => [piece, -1]) },
    };
    await writeFile(join(base, 'tokenizer.json'), JSON.stringify(tokenizer));
    await writeFile(join(base, 'config.json'), metadata.config);
    await copyFile(fixture, join(base, 'model.safetensors'));
    return { base, runtime: new Runtime({ threads: 1, cacheFolder: base }) };
  }

  it('learn titles, which the generator then writes, but only from the words that it is given', async () => {
    const { base, runtime } = await tinyModel();
    const pairs = [
      { show: 'news', prompt: 'strike of rail', title: 'rail strike' },
      { show: 'food', prompt: 'bread bread', title: 'sourdough bread' },
    ];
    const recipe = { base, epochs: 300, rate: 0.02, rank: 4, batch: 4, tokens: 8, smoothing: 0, dropout: 0 };
    const path = join(base, 'adapters.safetensors');
    await writeFile(
      path,
      encodeSafetensors(await trainAdapters({ recipe, pairs, heldOut: [] }, runtime, {}), 'BF16'),
    );

    const generator = await TitleGenerator.load(runtime, {}, path);
    const allowing = (...words: string[]) => ({
      words: new Map(words.map((word) => [word, 0])),
      joint: () => 0,
    });
    const words = allowing('rail', 'strike', 'sourdough', 'bread', 'of');
    expect((await generator.write('strike of rail', words))[0]).toMatchObject({
      words: ['rail', 'strike'],
      marks: ['', ''],
    });
    expect((await generator.write('bread bread', words))[0]).toMatchObject({
      words: ['sourdough', 'bread'],
      marks: ['', ''],
    });

    const others = await generator.write('strike of rail', allowing('rail', 'bread', 'of'));
    expect(others).not.toEqual([]);
    for (const title of others)
      expect(title.words.join(' ')).toMatch(
        /^(of )?(rail (of )?bread|bread (of )?rail|(?<=of )(rail|bread))$/,
      );

    const apart = await generator.write('strike of rail', {
      ...words,
      joint: (said) => (said.at(-2) === 'rail' ? -Infinity : 0),
    });
    expect(apart).not.toContainEqual(expect.objectContaining({ words: ['rail', 'strike'], marks: ['', ''] }));
    words.words.set('bread', 100);
    expect((await generator.write('strike of rail', words))[0].words).toContain('bread');
    await generator.dispose();
  });

  it('are refused when they are another kind of file', async () => {
    await expect(TitleGenerator.load(new Runtime(), {}, fixture)).rejects.toMatchObject({
      code: 'model',
      message: expect.stringContaining(fixture),
    });
  });
});
