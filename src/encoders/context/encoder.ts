import type { Task } from '../../core/task.ts';
import type { Transcript } from '../../core/transcript.ts';
import { mergeAdapters } from '../../nn/adapters.ts';
import { Graph } from '../../nn/graph.ts';
import { concat } from '../../nn/layers.ts';
import { digestWeights } from '../../nn/safetensors.ts';
import { Scope } from '../../nn/scope.ts';
import type { Session } from '../../nn/session.ts';
import { row, type Tensor, zeros } from '../../nn/tensor.ts';
import type { Encoder } from '../encoder.ts';
import type { TextModel } from '../text-model.ts';
import { readWindows, STATE_WIDTH, toStream, WINDOW } from './network.ts';

/** Tokens at each end of a window that are only context for its middle. */
const MARGIN = 32;
const STRIDE = WINDOW - 2 * MARGIN;
const WIDTH = 1 + STATE_WIDTH;
/** On its own training episodes the logit is surer than on new ones, so the segmenter gets it blurred. */
const LOGIT_BLUR = 1.4;

async function read(session: Session, model: TextModel, transcript: Transcript, task: Task): Promise<Tensor> {
  const { ids, markers } = toStream(model, transcript);
  const result = zeros([markers.length, WIDTH]);
  const windowStart = (window: number): number =>
    Math.max(0, Math.min(window * STRIDE - MARGIN, ids.length - WINDOW));
  const windowOf = (sentence: number): number => Math.floor(markers[sentence]! / STRIDE);
  const windowsInBatch = Math.ceil(model.batchTokens / (WINDOW + 1));

  for (let sentence = 0; sentence < markers.length; ) {
    task.signal?.throwIfAborted();
    const first = windowOf(sentence);
    const count = Math.min(windowsInBatch, windowOf(markers.length - 1) - first + 1);
    const starts = Array.from({ length: count }, (_, place) => windowStart(first + place));
    const batch = model.pad(starts.map((start) => [model.opening, ...ids.slice(start, start + WINDOW)]));
    const { features } = await session.run(batch);
    for (; sentence < markers.length && windowOf(sentence) < first + count; sentence++) {
      const place = windowOf(sentence) - first;
      const token = place * batch.ids.dims[1]! + 1 + markers[sentence]! - starts[place]!;
      row(result, sentence).set(row(features!, token));
    }
    task.onProgress?.({ stage: 'embed', subject: 'context', done: sentence, total: markers.length });
  }
  return result;
}

/**
 * The text model, fine-tuned to read the words on both sides of each sentence's start and say whether a
 * chapter opens there. It hears what cohesion can't: a wrap-up, a fresh question, "let's move on".
 */
export const context: Encoder = {
  modality: 'text',
  cacheVersion: 1,

  async load(resources, learned, loading) {
    const { runtime } = resources;
    const { precision } = runtime;
    const model = await resources.textModel(loading);
    const session = await runtime.prepare(
      model.name,
      `context 1 ${precision} ${digestWeights(learned)}`,
      async () => {
        const graph = new Graph();
        const weights = mergeAdapters(new Map([...(await model.weights(loading)), ...learned]));
        const { states, logits } = readWindows(new Scope({ graph, weights, precision }), model.config);
        graph.output('features', concat([logits, states]).reshape([-1, WIDTH]));
        return graph;
      },
    );
    return {
      encode: ({ transcript }, task) => read(session, model, transcript, task),
      dispose: () => session.dispose(),
    };
  },

  train: async (...request) => (await import('./train.ts')).trainContext(...request),

  perturb(crop, random) {
    for (let index = 0; index < crop.dims[0]!; index++)
      row(crop, index)[0]! += LOGIT_BLUR * (2 * random.uniform() - 1);
  },
};
