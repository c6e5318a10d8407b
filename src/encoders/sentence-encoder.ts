import type { Task } from '../core/task.ts';
import { Graph } from '../nn/graph.ts';
import type { Runtime } from '../nn/runtime.ts';
import { type Precision, Scope } from '../nn/scope.ts';
import type { Session } from '../nn/session.ts';
import { row, type Tensor, zeros } from '../nn/tensor.ts';
import { bert, meanOfTokens } from './bert.ts';
import type { TextModel } from './text-model.ts';

export const MINILM = 'sentence-transformers/all-MiniLM-L6-v2';
export const MULTILINGUAL_MINILM = 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2';

const MOST_TOKENS = 128;

/** Turns texts into unit vectors whose cosines say how alike their meanings are. */
export class SentenceEncoder {
  readonly model: TextModel;
  readonly #session: Session<{ vectors: Tensor }>;

  private constructor(model: TextModel, session: Session<{ vectors: Tensor }>) {
    this.model = model;
    this.#session = session;
  }

  static async load(
    runtime: Runtime,
    model: TextModel,
    task: Task,
    precision: Precision = runtime.precision,
  ): Promise<SentenceEncoder> {
    const { name } = model;
    const session = await runtime.prepare<{ vectors: Tensor }>(name, `sentences 1 ${precision}`, async () => {
      const graph = new Graph();
      const ids = graph.input('ids', 'int32', ['batch', 'length']);
      const present = graph.input('present', 'float32', ['batch', 'length']);
      const scope = new Scope({ graph, weights: await model.weights(task), precision });
      const pooled = meanOfTokens(bert(ids, present, scope, model.config), present);
      graph.output('vectors', pooled.div(pooled.op('ReduceL2', [[-1]])));
      return graph;
    });
    return new SentenceEncoder(model, session);
  }

  /** [texts, width] */
  async embed(texts: readonly string[], task: Task = {}): Promise<Tensor> {
    const { opening, closing, config } = this.model;
    // Texts of like length share a batch, so that little of it is padding.
    const queue = texts
      .map((text, index) => ({
        index,
        ids: [opening, ...this.model.tokenise(text).slice(0, MOST_TOKENS - 2), closing],
      }))
      .sort((left, right) => right.ids.length - left.ids.length);

    const result = zeros([texts.length, config.hidden_size]);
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
