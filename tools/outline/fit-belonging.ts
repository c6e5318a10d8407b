import { Random } from '../../src/core/random.ts';
import { sigmoid } from '../../src/core/statistics.ts';
import { addScaled, dot, floats, type Tensor } from '../../src/nn/tensor.ts';
import { signsOfBelonging } from '../../src/outline/belonging.ts';
import type { Network } from '../../src/outline/network.ts';
import { drawList, type TrainingEpisode } from './examples.ts';

const STEPS = 3000;
const RATE = 0.3;
const WEIGHT_DECAY = 1e-3;

/** Logistic regression by gradient descent, on two right lists and two wrong ones for each episode. */
export function fitBelonging(network: Network, episodes: readonly TrainingEpisode[]): Tensor {
  const random = new Random(1);
  const lists = episodes.flatMap((episode) =>
    [true, true, false, false].flatMap((isOwn) => {
      const list = drawList(episode, isOwn, random);
      return list.length > 0 ? { isOwn, signs: signsOfBelonging(network, episode.matcher, list) } : [];
    }),
  );
  const weights = new Float32Array(lists[0]!.signs.length);
  for (let step = 0; step < STEPS; step++) {
    const gradient = weights.map((weight) => WEIGHT_DECAY * weight);
    for (const { isOwn, signs } of lists)
      addScaled(gradient, signs, (sigmoid(dot(weights, signs)) - Number(isOwn)) / lists.length);
    addScaled(weights, gradient, -RATE);
  }
  return floats(weights);
}
