import type { Episode } from '../../core/episode.ts';
import type { Task } from '../../core/task.ts';
import type { Resources } from '../../features/encoder.ts';
import { MATRIX } from '../../features/encoders.ts';
import { asWords, probabilitiesBySentence, withoutOpening } from '../../features/words.ts';
import { ResultCache } from '../../files/result-cache.ts';
import { sigmoid } from '../../nn/activations.ts';
import { Graph } from '../../nn/graph.ts';
import { digestWeights } from '../../nn/safetensors.ts';
import { Scope } from '../../nn/scope.ts';
import { Session } from '../../nn/session.ts';
import { floats, type Tensor, withoutPrefix } from '../../nn/tensor.ts';
import type { Scorer } from '../evidence.ts';
import type { Model } from '../model.ts';
import { boundaryLogits } from '../network.ts';

/** Runs a model's network over whole episodes. */
export class Segmenter {
  readonly #model: Model;
  readonly #encoders: Pick<Resources, 'encode'>;
  readonly #session: Session<{ probabilities: Tensor }>;
  readonly #cache: ResultCache;

  private constructor(
    model: Model,
    encoders: Pick<Resources, 'encode'>,
    session: Session<{ probabilities: Tensor }>,
    cache: ResultCache,
  ) {
    this.#model = model;
    this.#encoders = encoders;
    this.#session = session;
    this.#cache = cache;
  }

  static async load(
    model: Model,
    encoders: Pick<Resources, 'encode'>,
    cache = new ResultCache(),
  ): Promise<Segmenter> {
    const graph = new Graph();
    graph.output(
      'probabilities',
      sigmoid(boundaryLogits(new Scope({ graph, weights: model.weights }), model).logits),
    );
    // One sentence at a time is too little work to share between cores.
    return new Segmenter(
      model,
      encoders,
      await Session.open(graph.encode(), { threads: 1, device: 'cpu' }),
      cache,
    );
  }

  /** For each sentence, the probability that a chapter starts exactly there. */
  async probabilities(episode: Episode, task: Task): Promise<Float32Array> {
    if (this.#model.unit && !episode.unit)
      return probabilitiesBySentence(episode, await this.probabilities(asWords(episode), task));
    const { length } = episode.transcript.sentences;
    if (length === 0) return new Float32Array();
    const inputs: Record<string, Tensor> = {
      present: floats(new Float32Array(length).fill(1), [length, 1, 1]),
    };
    for (const { name, width } of this.#model.encoders) {
      const { data } = await this.#encoders.encode(name, episode, task);
      inputs[`features/${name}`] = floats(data, [length, 1, width]);
    }
    const { weights, network } = this.#model;
    const key = async (): Promise<string[]> => [
      `bilstm ${bilstm.version} ${JSON.stringify(network)} ${digestWeights(withoutPrefix(weights, 'segmenter.'))}`,
      digestWeights(new Map(Object.entries(inputs))),
    ];
    const run = async (): Promise<Tensor> => (await this.#session.run(inputs)).probabilities;
    const { data } = await this.#cache.remember(key, MATRIX, task, run);
    return episode.unit ? withoutOpening(episode, data) : data;
  }

  dispose(): Promise<void> {
    return this.#session.dispose();
  }
}

/** Reads the whole episode's features. Its column, `bilstm`, holds probabilities. */
export const bilstm: Scorer = {
  version: 1,
  async load(model, encoders) {
    const segmenter = await Segmenter.load(model, encoders, encoders.cache);
    return {
      score: async (episode, _, task) => ({ bilstm: await segmenter.probabilities(episode, task) }),
      dispose: () => segmenter.dispose(),
    };
  },
};
