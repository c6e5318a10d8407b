// The BiLSTM of both shipped models. It reads nothing that was fine-tuned, so it trains from nothing in a minute or two.
import type { Model } from '../../src/boundaries/model.ts';
import type { Example } from '../../src/core/episode.ts';
import type { Encoded } from '../../src/training/crops.ts';
import { encodeAll, withEncoders } from '../../src/training/stages.ts';
import { trainSegmenter } from '../../src/training/train-segmenter.ts';
import { labelKey, readGrades, type Sources } from './corpus.ts';
import { gradedLabels } from './graded-labels.ts';

const ENCODERS = ['relative-minilm', 'cohesion', 'relative-timing', 'relative-discourse', 'leaning'];
/** With more, the network learns its shows by heart, and is too sure of itself on others. */
const EPOCHS = 4;
const BATCH = 16;

function untrained(textModel: string, features: Encoded['features'] = []): Model {
  return {
    scorers: ['bilstm'],
    encoders: ENCODERS.map((name, index) => ({ name, width: features[index]?.dims[1] ?? 0 })),
    textModel,
    network: { layers: 2, units: 48, fusion: 'early', dropout: 0.25, bottleneck: 32 },
    decoder: { calibrationScale: 1 },
    weights: new Map(),
  };
}

export function encode(
  textModel: string,
  examples: Example[],
  { context, task }: Sources,
): Promise<Encoded[]> {
  const model = untrained(textModel);
  return withEncoders(context, model, task, (encoders, quiet) => encodeAll(model, encoders, examples, quiet));
}

export async function trainNetwork(
  textModel: string,
  training: Encoded[],
  { context, task }: Sources,
): Promise<Model> {
  const model = untrained(textModel, training[0]!.features);
  const grades = await readGrades();
  const config = {
    training,
    validation: [],
    seed: 1,
    epochs: EPOCHS,
    batch: BATCH,
    threads: context.runtime.threads,
    labels: (example: Example) => gradedLabels(example, grades.get(labelKey(example))),
  };
  return { ...model, weights: await trainSegmenter(model, config, task) };
}
