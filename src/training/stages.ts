// The parts of a model that learn, and the order in which they do.

import type { Model } from '../boundaries/model.ts';
import type { Example } from '../core/episode.ts';
import type { Task } from '../core/task.ts';
import { trainReader } from '../features/context/train.ts';
import type { TrainingConfig } from '../features/encoder.ts';
import { Encoders } from '../features/encoders.ts';
import { encoderNamed } from '../features/registry.ts';
import { TextModel } from '../features/text-model.ts';
import { withPrefix } from '../nn/tensor.ts';
import type { PipelineContext } from '../pipeline/context.ts';
import type { Encoded } from './crops.ts';
import { learnHabits } from './habits.ts';
import { PRESETS } from './presets.ts';
import { searchSegmenter } from './search.ts';
import { isTrained } from './train-segmenter.ts';

interface StagesConfig extends TrainingConfig {
  epochs?: number;
  trials?: number;
}

/** Leaves out the encoders' own progress, which would restart on every episode. */
export function withoutEmbedding(task: Task): Task {
  return { ...task, onProgress: (step) => step.stage === 'embed' || task.onProgress?.(step) };
}

/** Lends `use` the model's encoders. */
export async function withEncoders<Result>(
  { runtime, cache }: PipelineContext,
  model: Model,
  task: Task,
  use: (encoders: Encoders, task: Task) => Promise<Result>,
): Promise<Result> {
  const encoders = new Encoders(runtime, cache, model.textModel, model.weights);
  try {
    return await use(encoders, withoutEmbedding(task));
  } finally {
    await encoders.dispose();
  }
}

async function trainEncoders(
  model: Model,
  encoders: Encoders,
  config: TrainingConfig,
  task: Task,
): Promise<Model> {
  const weights = new Map(model.weights);
  for (const { name } of model.encoders) {
    const learned = await encoderNamed(name).train?.(encoders, config, task);
    for (const entry of withPrefix(learned ?? new Map(), `${name}.`)) weights.set(...entry);
  }
  return { ...model, weights };
}

export async function encodeAll(
  model: { encoders: readonly { name: string }[] },
  encoders: Encoders,
  examples: readonly Example[],
  task: Task,
): Promise<Encoded[]> {
  const encoded: Encoded[] = [];
  for (const [done, example] of examples.entries()) {
    task.onProgress?.({ stage: 'train', subject: 'encoding episodes', done, total: examples.length });
    const features = [];
    for (const { name } of model.encoders) features.push(await encoders.encode(name, example, task));
    encoded.push({ ...example, features });
  }
  return encoded;
}

async function trainNetwork(
  model: Model,
  encoders: Encoders,
  config: StagesConfig,
  task: Task,
): Promise<Model> {
  const { training, validation, seed, epochs, trials = 1 } = config;
  const encoded = await encodeAll(model, encoders, [...training, ...validation], task);
  const widths = model.encoders.map(({ name }, index) => ({
    name,
    width: encoded[0]!.features[index]!.dims[1]!,
  }));
  const own = {
    training: encoded.slice(0, training.length),
    validation: encoded.slice(training.length),
    seed,
    epochs,
    recipe: Object.entries(PRESETS).find(([name]) => name === model.preset)?.[1].recipe,
    threads: encoders.runtime.threads,
    checkpoint: config.checkpoint(
      'segmenter',
      widths,
      model.network,
      epochs,
      config.pairs,
      config.frozenLayers,
    ),
  };
  return (await searchSegmenter({ ...model, encoders: widths }, own, trials, task)).model;
}

/** Trains the model's reranker, if it names one. It learns apart from the first stage, and needs nothing of it. */
async function trainReranker(
  model: Model,
  { runtime }: Encoders,
  config: TrainingConfig,
  task: Task,
): Promise<Model> {
  if (!model.reranker) return model;
  const target = {
    subject: 'reranker',
    model: await TextModel.load(runtime, model.reranker.textModel, task),
    onlyRanks: true,
  };
  const learned = await trainReader(target, runtime, config, task);
  return { ...model, weights: new Map([...model.weights, ...withPrefix(learned, 'reranker.')]) };
}

/** Trains a new model's encoders, network and reranker, or adapts a trained one to a show. */
export async function runStages(
  start: Model,
  context: PipelineContext,
  config: StagesConfig,
  task: Task,
): Promise<Model> {
  // Adapting leaves the text models alone: they soon know a few episodes by heart, and later stages would trust that.
  const stages = isTrained(start)
    ? [learnHabits, trainNetwork]
    : [trainEncoders, trainNetwork, trainReranker];
  let model = start;
  for (const stage of stages) {
    model = await withEncoders(context, model, task, (encoders, quiet) =>
      stage(model, encoders, config, quiet),
    );
  }
  return model;
}
