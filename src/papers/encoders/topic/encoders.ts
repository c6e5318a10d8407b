import type { Task } from '../../../core/task.ts';
import type { EncoderCode, Resources } from '../../../features/encoder.ts';
import { ROBERTA, SentenceEncoder } from '../../../features/sentence-encoder.ts';
import { TextModel } from '../../../features/text-model.ts';
import { fineTune } from './fine-tune.ts';

type ModelSource = (resources: Resources, task: Task) => Promise<TextModel>;

const roberta: ModelSource = ({ runtime }, task) => TextModel.load(runtime, ROBERTA, task);

/** The mean of each sentence's token states, with whatever the model has learned since pretraining. */
function pretrained(source: ModelSource): EncoderCode {
  return {
    async load(resources, learned, loading) {
      const { runtime } = resources;
      const encoder = await SentenceEncoder.load(
        runtime,
        await source(resources, loading),
        loading,
        runtime.precision,
        learned,
      );
      return {
        encode: ({ transcript }, task) =>
          encoder.embed(
            transcript.sentences.map(({ text }) => text),
            task,
          ),
        dispose: () => encoder.dispose(),
      };
    },
  };
}

function fineTuned(source: ModelSource): EncoderCode {
  return {
    ...pretrained(source),
    async train(resources, config, task) {
      return fineTune(resources.runtime, await source(resources, task), config, task);
    },
  };
}

export const rob = pretrained(roberta);
export const top = fineTuned(roberta);
export const topMinilm = fineTuned((resources, task) => resources.textModel(task));
