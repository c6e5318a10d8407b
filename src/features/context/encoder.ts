import { groupBy } from '../../core/group.ts';
import { row } from '../../nn/tensor.ts';
import type { Encoder } from '../encoder.ts';
import { textModelAsset } from '../text-model.ts';
import { layersRead, type Stream, toStream, WINDOW } from './network.ts';
import { ContextReader, type Window } from './reader.ts';

/** Tokens at each end of a window that are only context for its middle. */
const MARGIN = 32;
const STRIDE = WINDOW - 2 * MARGIN;
/** On its own training episodes the logit is surer than on new ones, so the segmenter gets it blurred. */
const LOGIT_BLUR = 1.4;

/** Windows whose middles cover the whole stream. */
function tiles({ markers }: Stream): Window[] {
  const tileOf = (sentence: number): number => Math.floor(markers[sentence]! / STRIDE);
  return groupBy(markers.keys(), (sentence) => String(tileOf(sentence))).map((sentences) => ({
    start: tileOf(sentences[0]!) * STRIDE - MARGIN,
    sentences,
  }));
}

/**
 * The text model, fine-tuned to read the words on both sides of each sentence's start and say whether a
 * chapter opens there. It hears what cohesion can't: a wrap-up, a fresh question, "let's move on".
 */
export const context: Encoder = {
  modality: 'text',
  cacheVersion: 1,
  assets: (textModel) => [{ ...textModelAsset(textModel), layersRead }],

  async load(resources, learned, loading) {
    const model = await resources.textModel(loading);
    const reader = await ContextReader.load(resources.runtime, model, learned, loading);
    return {
      encode({ transcript }, task) {
        const stream = toStream(model, transcript);
        return reader.read(stream, tiles(stream), WINDOW, 'context', task);
      },
      dispose: () => reader.dispose(),
    };
  },

  async train(resources, config, task) {
    const { trainReader } = await import('./train.ts');
    const model = await resources.textModel(task);
    return trainReader({ subject: 'context', model }, resources.runtime, config, task);
  },

  perturb(crop, random) {
    for (let index = 0; index < crop.dims[0]!; index++)
      row(crop, index)[0]! += LOGIT_BLUR * (2 * random.uniform() - 1);
  },
};
