import type { Model } from '../boundaries/model.ts';
import { Segmenter } from '../boundaries/scorers/bilstm.ts';
import type { Example } from '../core/episode.ts';
import type { Task } from '../core/task.ts';
import type { Encoders } from '../features/encoders.ts';
import { MINILM } from '../features/sentence-encoder.ts';
import type { Tensor } from '../nn/tensor.ts';
import type { Encoded } from '../training/crops.ts';
import type { Preset } from '../training/presets.ts';
import { encodeAll, withoutEmbedding } from '../training/stages.ts';
import { featuresOf } from './joining/rejoin.ts';
import type { Split } from './split.ts';

/** For each of a row's encoders, by name, each episode's [sentences, width]. */
export type RowFeatures = Map<string, Map<Example, Tensor>>;

/** Runs a row's encoders on every episode. */
export async function encodeRow(
  names: readonly string[],
  episodes: readonly Example[],
  encoders: Encoders,
  task: Task,
): Promise<RowFeatures> {
  const row = { encoders: names.map((name) => ({ name })) };
  const encoded = await encodeAll(row, encoders, episodes, withoutEmbedding(task));
  const column = (place: number): Map<Example, Tensor> =>
    new Map(episodes.map((episode, index) => [episode, encoded[index]!.features[place]!]));
  return new Map(names.map((name, place) => [name, column(place)]));
}

export function encodedSplit(
  { training, validation, test, joinAnew }: Split,
  features: RowFeatures,
): Split<Encoded> {
  const encoded = (episodes: Example[]): Encoded[] =>
    episodes.map((episode) => ({
      ...episode,
      features: [...features.values()].map((known) => featuresOf(episode, known)),
    }));
  return {
    training: encoded(training),
    validation: encoded(validation),
    test: encoded(test),
    joinAnew: joinAnew && ((random) => encoded(joinAnew(random))),
  };
}

/** A paper's model that reads these features, and has learned nothing yet. */
export function untrainedModel(
  { design }: Preset,
  features: RowFeatures,
  changes: Partial<Model['network']>,
): Model {
  return {
    ...design,
    encoders: [...features].map(([name, [first]]) => ({ name, width: first![1].dims[1]! })),
    network: { ...design.network, ...changes },
    textModel: MINILM,
    weights: new Map(),
  };
}

/** For each episode, the probability that a segment starts at each sentence or word. */
export async function predict(model: Model, episodes: Encoded[], task: Task): Promise<Float32Array[]> {
  const segmenter = await Segmenter.load(model, {
    encode: async (wanted, episode) =>
      (episode as Encoded).features[model.encoders.findIndex(({ name }) => name === wanted)]!,
  });
  try {
    const probabilities: Float32Array[] = [];
    for (const episode of episodes) probabilities.push(await segmenter.probabilities(episode, task));
    return probabilities;
  } finally {
    await segmenter.dispose();
  }
}
