import { clamp } from '../../core/statistics.ts';
import type { Task } from '../../core/task.ts';
import { mergeAdapters } from '../../nn/adapters.ts';
import { Graph } from '../../nn/graph.ts';
import { concat } from '../../nn/layers.ts';
import type { Runtime } from '../../nn/runtime.ts';
import { digestWeights } from '../../nn/safetensors.ts';
import { Scope } from '../../nn/scope.ts';
import type { Session } from '../../nn/session.ts';
import { row, type Tensor, type Weights, zeros } from '../../nn/tensor.ts';
import type { TextModel } from '../text-model.ts';
import { layersRead, readWindows, STATE_WIDTH, type Stream } from './network.ts';

/** A sentence's row holds its logit, its state and then, from a network that has learned them, its grade. */
export const GRADE_COLUMN = 1 + STATE_WIDTH;

/** A stretch of a stream, and the sentences that are judged from it. Their markers lie inside it. */
export interface Window {
  /** Its first token. One that would overhang an end of the stream is moved inside. */
  start: number;
  sentences: number[];
}

/** A text model, fine-tuned to say from the words on both sides whether a sentence opens a chapter. */
export class ContextReader {
  readonly model: TextModel;
  readonly #width: number;
  readonly #session: Session<{ features: Tensor }>;

  private constructor(model: TextModel, width: number, session: Session<{ features: Tensor }>) {
    this.model = model;
    this.#width = width;
    this.#session = session;
  }

  static async load(
    runtime: Runtime,
    model: TextModel,
    learned: Weights,
    task: Task,
  ): Promise<ContextReader> {
    const { precision } = runtime;
    const width = GRADE_COLUMN + Number(learned.has('grade.weight'));
    const variant = `context 2 ${precision} ${digestWeights(learned)}`;
    const session = await runtime.prepare<{ features: Tensor }>(model.name, variant, async () => {
      const graph = new Graph();
      const weights = mergeAdapters(
        new Map([...(await model.weights(task, layersRead(model.config))), ...learned]),
      );
      const { states, logits, grades } = readWindows(new Scope({ graph, weights, precision }), model.config);
      graph.output('features', concat([logits, states, ...(grades ? [grades] : [])]).reshape([-1, width]));
      return graph;
    });
    return new ContextReader(model, width, session);
  }

  /** Each sentence's row, from windows of `length` tokens; zeros for one that no window judges. */
  async read(
    { ids, markers }: Stream,
    windows: Window[],
    length: number,
    subject: string,
    task: Task,
  ): Promise<Tensor> {
    const { model } = this;
    const result = zeros([markers.length, this.#width]);
    const windowsInBatch = Math.ceil(model.batchTokens / (length + 1));
    for (let done = 0; done < windows.length; ) {
      task.signal?.throwIfAborted();
      const group = windows.slice(done, done + windowsInBatch);
      const starts = group.map(({ start }) => clamp(start, 0, Math.max(0, ids.length - length)));
      const batch = model.pad(starts.map((start) => [model.opening, ...ids.slice(start, start + length)]));
      const { features } = await this.#session.run(batch);
      group.forEach(({ sentences }, place) => {
        const first = place * batch.ids.dims[1]! + 1 - starts[place]!;
        for (const sentence of sentences)
          row(result, sentence).set(row(features, first + markers[sentence]!));
      });
      done += group.length;
      task.onProgress?.({ stage: 'embed', subject, done, total: windows.length });
    }
    return result;
  }

  dispose(): Promise<void> {
    return this.#session.dispose();
  }
}
