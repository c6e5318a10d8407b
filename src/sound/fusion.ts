import { relu, tanh } from '../nn/activations.ts';
import { Graph, type Value } from '../nn/graph.ts';
import { concat, dropout } from '../nn/layers.ts';
import { Scope } from '../nn/scope.ts';
import { Session } from '../nn/session.ts';
import { floats, type Tensor, type Weights } from '../nn/tensor.ts';
import { CUES, cuesOf, followsJingle, type Hearing, trustOf } from './cues.ts';
import { EMBEDDING } from './embedder/network.ts';

/**
 * The most that the odds of a chapter are multiplied by after a jingle and after another sound or a long pause,
 * and the least anywhere. Joined stories make these cues surer than any real show does.
 */
const BOUND = { jingle: 16, other: 2, least: 0.4 };

const HIDDEN = 24;
/** The embedding is squeezed to this width, with half of it hidden, or the fusion model learns its training tunes. */
const TIMBRE = { width: 2, dropout: 0.5 };

export function fusionInputs(hearing: Hearing, probabilities: Float32Array): Record<string, Tensor> {
  const trust = trustOf(hearing, probabilities);
  const ceilings = trust.map(
    (share, index) => share * Math.log(followsJingle(hearing, index) ? BOUND.jingle : BOUND.other),
  );
  // The lack of a sound says something only where some sound does.
  const floor =
    Math.max(0, ...[...hearing.repeats.keys()].map((index) => trust[index]!)) * Math.log(BOUND.least);
  const column = (values: number[]): Tensor => floats(values, [values.length, 1]);
  return {
    ...cuesOf(hearing, probabilities),
    ceilings: column(ceilings),
    floors: column(trust.map(() => floor)),
  };
}

/** Declares the `fusionInputs`, and gives what to add to each sentence's logit: [sentences, 1]. */
export function logitShifts(root: Scope): Value {
  const input = (name: string, width: number): Value =>
    root.network.graph.input(name, 'float32', ['sentences', width]);
  // With no biases, a sentence of which nothing was heard keeps its probability exactly.
  const layer = (x: Value, name: string, inputs: number, outputs: number): Value =>
    x.matmul(root.parameter(name, { dims: [inputs, outputs], spread: 1 / Math.sqrt(inputs) }));
  const embeddings = dropout(input('embeddings', EMBEDDING), root, TIMBRE.dropout);
  const timbre = tanh(layer(embeddings, 'timbre', EMBEDDING, TIMBRE.width));
  const hidden = relu(layer(concat([input('cues', CUES), timbre]), 'hidden', CUES + TIMBRE.width, HIDDEN));
  const verdict = tanh(layer(hidden, 'verdict', HIDDEN, 1));
  return relu(verdict)
    .mul(input('ceilings', 1))
    .add(relu(verdict.mul(-1)).mul(input('floors', 1)));
}

/** For each sentence, what the audio multiplies the odds of a chapter by. */
export async function oddsFactors(
  weights: Weights,
  hearing: Hearing,
  probabilities: Float32Array,
): Promise<Float32Array> {
  const graph = new Graph();
  graph.output('factors', logitShifts(new Scope({ graph, weights })).op('Exp'));
  const session = await Session.open(graph.encode(), { threads: 1, device: 'cpu' });
  try {
    return (await session.run(fusionInputs(hearing, probabilities))).factors!.data;
  } finally {
    await session.dispose();
  }
}
