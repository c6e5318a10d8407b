import { SegueError } from '../../core/errors.ts';
import type { EncoderCode } from '../../features/encoder.ts';
import { row, type Tensor, zeros } from '../../nn/tensor.ts';
import { CLIP_RATE, melPower } from '../../sound/embedder/mel.ts';
import { EMBEDDING, openGenerator, stack } from '../../sound/embedder/network.ts';
import { cutSpans, poolSentences } from '../encoders/pooling.ts';
import { type GeneratorTask, readGenerator } from './file.ts';

/** Berlage et al.'s audio embedding of each word. A sentence gets the mean and deviation over its seconds. */
export function generated(name: GeneratorTask): EncoderCode {
  return {
    async read(file) {
      if (file) return (await readGenerator(file, name)).weights;
      const message = `The ${name} encoder needs a generator; make one with \`segue generator ${name}\`, and give it as --weights ${name}=FILE.`;
      throw new SegueError('usage', message);
    },
    async load({ runtime }, weights) {
      const session = await openGenerator(weights, runtime);
      const embed = async (clip: Float32Array): Promise<Tensor> =>
        (await session.run({ power: stack([melPower(clip)]) })).embeddings;
      return {
        async encode(episode, task) {
          if (episode.unit !== 'word')
            return poolSentences(episode, { sampleRate: CLIP_RATE, longest: 1, embed }, task);
          const words = episode.transcript.sentences;
          const features = zeros([words.length, EMBEDDING]);
          let done = 0;
          for await (const [, clip] of cutSpans(episode.audio!, words, CLIP_RATE, task)) {
            row(features, done++).set((await embed(clip)).data);
            task.onProgress?.({ stage: 'embed', subject: 'audio', done, total: words.length });
          }
          return features;
        },
        dispose: () => session.dispose(),
      };
    },
  };
}
