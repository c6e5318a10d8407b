import { relu, tanh } from '../../nn/activations.ts';
import { convolve, maxPool } from '../../nn/convolution.ts';
import { Graph, type Value } from '../../nn/graph.ts';
import { dropout, linear } from '../../nn/layers.ts';
import { crossEntropy } from '../../nn/losses.ts';
import type { Objective } from '../../nn/optimiser.ts';
import { Scope } from '../../nn/scope.ts';
import { type Hardware, Session } from '../../nn/session.ts';
import { decibels } from '../../nn/spectrogram.ts';
import { type Tensor, type Weights, zeros } from '../../nn/tensor.ts';
import { BANDS, FRAMES } from './mel.ts';

/** VGG's five blocks, with one convolution each. The last tile spans what is left of the second. */
const BLOCKS: { channels: number; tile: [number, number] }[] = [
  { channels: 8, tile: [2, 2] },
  { channels: 16, tile: [2, 2] },
  { channels: 32, tile: [2, 2] },
  { channels: 32, tile: [2, 2] },
  { channels: 64, tile: [2, 5] },
];
const BANDS_LEFT = BANDS / 2 ** BLOCKS.length;
const HIDDEN = 64;
const DROPOUT = 0.25;
/** Decibels that bring everyday sound to about ±1. */
const LEVELS = { centre: -30, spread: 25 };

export const EMBEDDING = 30;

/** Declares `power` [clips, 128, 87], and gives each clip's embedding and its logit for each class. */
function classify(root: Scope, classes: number): { embeddings: Value; logits: Value } {
  const power = root.network.graph.input('power', 'float32', ['clips', BANDS, FRAMES]);
  let x = decibels(power).sub(LEVELS.centre).div(LEVELS.spread).reshape([0, 1, BANDS, FRAMES]);
  let inputs = 1;
  for (const [block, { channels, tile }] of BLOCKS.entries()) {
    // Rectifying after pooling gives the same values for a quarter of the work.
    x = relu(maxPool(convolve(x, root.at('blocks', block), inputs, channels), tile));
    inputs = channels;
  }
  const flat = dropout(x.reshape([0, -1]), root, DROPOUT);
  const hidden = relu(linear(flat, root.at('hidden'), [inputs * BANDS_LEFT, HIDDEN]));
  const embeddings = tanh(linear(hidden, root.at('embedding'), [HIDDEN, EMBEDDING]));
  return { embeddings, logits: linear(embeddings, root.at('classes'), [EMBEDDING, classes]) };
}

/** The loss for `power` and one-hot `targets` [clips, classes]. */
export function generatorObjective(classes: number): Objective {
  return (scope) =>
    crossEntropy(
      classify(scope, classes).logits,
      scope.network.graph.input('targets', 'float32', ['clips', classes]),
    );
}

/** Spectrograms as one tensor [clips, 128, 87]. */
export function stack(spectrograms: readonly Float32Array[]): Tensor {
  const batch = zeros([spectrograms.length, BANDS, FRAMES]);
  for (const [index, power] of spectrograms.entries()) batch.data.set(power, index * power.length);
  return batch;
}

/** A trained generator, which takes `power`. */
export function openGenerator(
  weights: Weights,
  hardware: Hardware,
): Promise<Session<{ embeddings: Tensor; logProbabilities: Tensor }>> {
  const graph = new Graph();
  const scope = new Scope({ graph, weights });
  const { embeddings, logits } = classify(scope, scope.tensor('classes.bias').data.length);
  graph.output('embeddings', embeddings);
  graph.output('logProbabilities', logits.op('LogSoftmax'));
  return Session.open(graph.encode(), hardware);
}
