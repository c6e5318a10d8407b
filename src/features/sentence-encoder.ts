import type { Task } from '../core/task.ts';
import { Graph } from '../nn/graph.ts';
import type { Runtime } from '../nn/runtime.ts';
import { digestWeights } from '../nn/safetensors.ts';
import { type Precision, Scope } from '../nn/scope.ts';
import type { Session } from '../nn/session.ts';
import { row, type Tensor, type Weights, zeros } from '../nn/tensor.ts';
import { bert, meanOfTokens } from './bert.ts';
import type { TextModel } from './text-model.ts';

export const MINILM = 'sentence-transformers/all-MiniLM-L6-v2';
export const MULTILINGUAL_MINILM = 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2';
export const ROBERTA = 'FacebookAI/roberta-base';

const MOST_TOKENS = 128;

/** The model that compares texts in a language. */
export function sentenceModelFor(language = 'en'): string {
  return language === 'en' ? MINILM : MULTILINGUAL_MINILM;
}

/** A text's ids, between the opening and closing ones. */
export function sentenceTokens(model: TextModel, text: string): number[] {
  return [model.opening, ...model.tokenise(text).slice(0, MOST_TOKENS - 2), model.closing];
}

/** Turns texts into unit vectors whose cosines say how alike their meanings are. */
export class SentenceEncoder {
  readonly model: TextModel;
  readonly #session: Session<{ vectors: Tensor }>;

  private constructor(model: TextModel, session: Session<{ vectors: Tensor }>) {
    this.model = model;
    this.#session = session;
  }

  /** `learned` replaces some of the model's own weights. */
  static async load(
    runtime: Runtime,
    model: TextModel,
    task: Task,
    precision: Precision = runtime.precision,
    learned: Weights = new Map(),
  ): Promise<SentenceEncoder> {
    const { name } = model;
    const variant = `sentences 1 ${precision}${learned.size ? digestWeights(learned) : ''}`;
    const session = await runtime.prepare<{ vectors: Tensor }>(name, variant, async () => {
      const graph = new Graph();
      const ids = graph.input('ids', 'int32', ['batch', 'length']);
      const present = graph.input('present', 'float32', ['batch', 'length']);
      const scope = new Scope({
        graph,
        weights: new Map([...(await model.weights(task)), ...learned]),
        precision,
      });
      const pooled = meanOfTokens(bert(ids, present, scope, model.config), present);
      graph.output('vectors', pooled.div(pooled.op('ReduceL2', [[-1]])));
      return graph;
    });
    return new SentenceEncoder(model, session);
  }

  /** [texts, width] */
  async embed(texts: readonly string[], task: Task = {}): Promise<Tensor> {
    // Texts of like length share a batch, so that little of it is padding.
    const queue = texts
      .map((text, index) => ({ index, ids: sentenceTokens(this.model, text) }))
      .sort((left, right) => right.ids.length - left.ids.length);

    const result = zeros([texts.length, this.model.config.hidden_size]);
    for (let done = 0; done < queue.length; ) {
      task.signal?.throwIfAborted();
      const batch = queue.slice(done, done + Math.ceil(this.model.batchTokens / queue[done]!.ids.length));
      const { vectors } = await this.#session.run(this.model.pad(batch.map(({ ids }) => ids)));
      for (const [place, { index }] of batch.entries()) row(result, index).set(row(vectors, place));
      done += batch.length;
      task.onProgress?.({ stage: 'embed', subject: 'sentences', done, total: queue.length });
    }
    return result;
  }

  dispose(): Promise<void> {
    return this.#session.dispose();
  }
}
