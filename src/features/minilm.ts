import type { Encoder } from './encoder.ts';
import { textModelAsset } from './text-model.ts';

/** Each sentence's meaning, as a unit vector from the pretrained text model. */
export const minilm: Encoder = {
  modality: 'text',
  cacheVersion: 1,
  assets: (textModel) => [textModelAsset(textModel)],
  async load(resources, _learned, loading) {
    const encoder = await resources.sentenceEncoder(loading);
    return {
      encode: ({ transcript }, task) =>
        encoder.embed(
          transcript.sentences.map(({ text }) => text),
          task,
        ),
    };
  },
};
