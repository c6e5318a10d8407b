import { SegueError } from '../../core/errors.ts';
import type { LoadedEncoder } from '../../features/encoder.ts';
import { Graph, type Value } from '../../nn/graph.ts';
import { Scope } from '../../nn/scope.ts';
import type { Session } from '../../nn/session.ts';
import { floats, type Tensor, type Weights } from '../../nn/tensor.ts';
import { readTorchWeights } from '../../nn/torch-file.ts';
import { type Listener, poolSentences } from './pooling.ts';

/** Samples [length] → sub-embeddings [count, width] */
export type AudioNetwork = (samples: Value, scope: Scope) => Value;

/** The pieces that a network takes. A short one is padded with silence to `padded(length)` samples. */
export type Pieces = Omit<Listener, 'embed'> & { padded(length: number): number };

export function audioGraph(network: AudioNetwork, settings: Omit<Scope['network'], 'graph'>): Graph {
  const graph = new Graph();
  graph.output(
    'embeddings',
    network(graph.input('samples', 'float32', ['length']), new Scope({ ...settings, graph })),
  );
  return graph;
}

/** An encoder that runs an `audioGraph` over each sentence, and pools its sub-embeddings. */
export function listenWith(session: Session, pieces: Pieces): LoadedEncoder {
  const embed = async (piece: Float32Array): Promise<Tensor> => {
    const samples = new Float32Array(pieces.padded(piece.length));
    samples.set(piece.subarray(0, samples.length));
    return (await session.run({ samples: floats(samples) })).embeddings!;
  };
  return {
    encode: (episode, task) => poolSentences(episode, { ...pieces, embed }, task),
    dispose: () => session.dispose(),
  };
}

/** Reads a network's released weights. `sign` is a tensor that only this network has. */
export async function readReleased(path: string, network: string, sign: string): Promise<Weights> {
  const weights = await readTorchWeights(path);
  if (weights.has(sign)) return weights;
  throw new SegueError('model', `${path} holds another network; give the weights of ${network}.`);
}

/** Batch normalisation by the statistics that training left, over axis 1. */
export function frozenBatchNorm(x: Value, scope: Scope, epsilon: number): Value {
  const parameters = ['weight', 'bias', 'running_mean', 'running_var'].map((name) => scope.parameter(name));
  return x.op('BatchNormalization', parameters, { epsilon: { float: epsilon } });
}
