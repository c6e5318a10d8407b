// npm run train:kinds -- DIR --exclude FILE [--hold-out SHOW,SHOW] [--only english|multilingual] [--steps N] [--threads N] [-o FILE]
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Encoders } from '../../src/features/encoders.ts';
import { writeFileAtomic } from '../../src/files/atomic.ts';
import { ResultCache } from '../../src/files/result-cache.ts';
import { readText } from '../../src/files/text.ts';
import { TAGGERS_PATH, TAGS, type TaggerName, TEXT_MODELS, tagLogits } from '../../src/kinds/tagger.ts';
import { fit, triangular } from '../../src/nn/fit.ts';
import { binaryCrossEntropy } from '../../src/nn/losses.ts';
import type { Objective } from '../../src/nn/optimiser.ts';
import { Runtime } from '../../src/nn/runtime.ts';
import { encodeSafetensors, readSafetensors } from '../../src/nn/safetensors.ts';
import { withPrefix } from '../../src/nn/tensor.ts';
import { readNews } from '../boundaries/corpus.ts';
import { readAdvertLabels } from './advert-labels.ts';
import { readCorpus } from './corpus.ts';
import { drawBatch } from './crops.ts';

/** Whole episodes of each show. The multilingual text model takes twice as long over one. */
const PER_SHOW: Record<TaggerName, number> = { english: 16, multilingual: 1 };
const LEARNING_RATE = 8e-3;
const WEIGHT_DECAY = 0.05;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    exclude: { type: 'string' },
    'hold-out': { type: 'string', default: '' },
    only: { type: 'string' },
    steps: { type: 'string', default: '2600' },
    threads: { type: 'string' },
    output: { type: 'string', short: 'o', default: TAGGERS_PATH },
  },
});
const [data] = positionals;
if (!data || !values.exclude) {
  console.error('Name the folder that holds podcasts and audio, and the test stories as --exclude FILE.');
  process.exit(2);
}

const objective: Objective = (scope) => {
  const input = (name: string) => scope.network.graph.input(name, 'float32', ['time', 'batch', TAGS.length]);
  return binaryCrossEntropy(tagLogits(scope), input('targets'), input('weights'));
};

const heldOut = values['hold-out'].split(',');
const labelled = (await readAdvertLabels()).filter(({ show }) => !heldOut.includes(show));
const news = await readNews(data, await readText(values.exclude));
const runtime = new Runtime({ threads: Number(values.threads) || undefined });
// A tagger that is not trained stays as it is.
const weights = existsSync(values.output) ? (await readSafetensors(values.output)).weights : new Map();

for (const name of Object.keys(TEXT_MODELS) as TaggerName[]) {
  if (values.only && values.only !== name) continue;
  console.error(`Reading the episodes for the ${name} tagger`);
  const encoders = new Encoders(runtime, ResultCache.for({}), TEXT_MODELS[name], new Map());
  const corpus = await readCorpus(join(data, 'podcasts'), labelled, news, encoders, {
    english: name === 'english',
    perShow: PER_SHOW[name],
  });
  await encoders.dispose();

  console.error(`Training the ${name} tagger`);
  const { learned } = await fit(
    {
      subject: `the ${name} tagger`,
      objective,
      seed: 1,
      steps: Number(values.steps),
      weightDecay: WEIGHT_DECAY,
      rate: triangular(LEARNING_RATE),
      batch: (random) => drawBatch(corpus, random),
    },
    { threads: 1, device: 'cpu' },
    {},
  );
  for (const [key, tensor] of withPrefix(learned, `${name}.`)) weights.set(key, tensor);
}
await writeFileAtomic(values.output, encodeSafetensors({ weights, metadata: {} }, 'BF16'));
console.error(`Wrote ${values.output}`);
