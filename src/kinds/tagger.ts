import { fileURLToPath } from 'node:url';
import type { Sentence } from '../core/transcript.ts';
import { MINILM, MULTILINGUAL_MINILM } from '../features/sentence-encoder.ts';
import { sigmoid, tanh } from '../nn/activations.ts';
import { Graph, type Value } from '../nn/graph.ts';
import { concat, dropout, linear } from '../nn/layers.ts';
import { biLstm } from '../nn/lstm.ts';
import { readSafetensors } from '../nn/safetensors.ts';
import { Scope } from '../nn/scope.ts';
import { Session } from '../nn/session.ts';
import { floats, row, type Tensor, withoutPrefix } from '../nn/tensor.ts';
import { describe, FEATURE_COUNT, readSentence } from './features.ts';

export const TAGGERS_PATH = fileURLToPath(new URL('../../models/kinds.safetensors', import.meta.url));

/** The text model that each tagger reads. Its weights go by its name in the file. */
export const TEXT_MODELS = { english: MINILM, multilingual: MULTILINGUAL_MINILM };
export type TaggerName = keyof typeof TEXT_MODELS;

/** `opens` marks an advert break's first sentence, and `resumes` the first one after it. */
export const TAGS = ['advert', 'opens', 'resumes', 'intro', 'credits'] as const;

/** Each tag's probability at each sentence. */
export type Tags = Record<(typeof TAGS)[number], Float32Array>;

export const VECTOR_WIDTH = 384;
const BOTTLENECK = 32;
/** In each direction. */
const UNITS = 32;
const DROPOUT = { vectors: 0.3, states: 0.2 };
/** The logit of a tag before any evidence. */
const PRIOR = -3;

export function taggerFor(language = 'en'): TaggerName {
  return language === 'en' ? 'english' : 'multilingual';
}

/** Declares the inputs `vectors`, `features` and `present`, and returns logits: [time, batch, tags]. */
export function tagLogits(scope: Scope): Value {
  const input = (name: string, width: number): Value =>
    scope.network.graph.input(name, 'float32', ['time', 'batch', width]);
  const vectors = dropout(input('vectors', VECTOR_WIDTH).mul(8), scope, DROPOUT.vectors);
  const meaning = tanh(linear(vectors, scope.at('bottleneck'), [VECTOR_WIDTH, BOTTLENECK]));
  const sentences = concat([meaning, input('features', FEATURE_COUNT)]);
  const states = biLstm(sentences, input('present', 1), scope.at('lstm'), BOTTLENECK + FEATURE_COUNT, UNITS);
  const thinned = dropout(states, scope, DROPOUT.states); // [time, batch, 2 × units]
  return linear(thinned, scope.at('logits'), [2 * UNITS, TAGS.length]).add(PRIOR);
}

/** A BiLSTM that reads an episode's sentences, and says which are of a kind. */
export class Tagger {
  readonly #session: Session<{ probabilities: Tensor }>;

  private constructor(session: Session<{ probabilities: Tensor }>) {
    this.#session = session;
  }

  static async load(name: TaggerName): Promise<Tagger> {
    const weights = withoutPrefix((await readSafetensors(TAGGERS_PATH)).weights, `${name}.`);
    const graph = new Graph();
    graph.output('probabilities', sigmoid(tagLogits(new Scope({ graph, weights }))));
    return new Tagger(await Session.open(graph.encode(), { threads: 1, device: 'cpu' }));
  }

  /** `vectors` is [sentences, width], from the tagger's text model. */
  async tag(sentences: readonly Sentence[], vectors: Tensor): Promise<Tags> {
    const { length } = sentences;
    const readings = sentences.map((sentence, index) => readSentence(sentence, row(vectors, index)));
    const { probabilities } = await this.#session.run({
      vectors: floats(vectors.data, [length, 1, VECTOR_WIDTH]),
      features: floats(describe(readings).data, [length, 1, FEATURE_COUNT]),
      present: floats(new Float32Array(length).fill(1), [length, 1, 1]),
    });
    const column = (tag: number): Float32Array =>
      Float32Array.from(sentences, (_, index) => probabilities.data[index * TAGS.length + tag]!);
    return Object.fromEntries(TAGS.map((name, tag) => [name, column(tag)])) as Tags;
  }

  dispose(): Promise<void> {
    return this.#session.dispose();
  }
}
