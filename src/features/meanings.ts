import type { Episode } from '../core/episode.ts';
import type { Task } from '../core/task.ts';
import { floats, type Tensor } from '../nn/tensor.ts';
import type { Resources } from './encoder.ts';
import { sentenceModelFor } from './sentence-encoder.ts';

/** Gives the encoders of a text model. The caller keeps them, so that stages share their vectors. */
export type EncodersOf = (textModel: string) => Promise<Pick<Resources, 'encode' | 'sentenceEncoder'>>;

/** An episode's sentences as unit vectors, and a way to compare other texts with them. */
export interface Meanings {
  /** [sentences, width] */
  embeddings: Tensor;
  /** [texts, width], by the same encoder. */
  embed(texts: string[]): Promise<Tensor>;
}

export async function readMeanings(episode: Episode, encodersOf: EncodersOf, task: Task): Promise<Meanings> {
  const { language, sentences } = episode.transcript;
  const encoders = await encodersOf(sentenceModelFor(language));
  return {
    embeddings: sentences.length > 0 ? await encoders.encode('minilm', episode, task) : floats([], [0, 0]),
    embed: async (texts) => (await encoders.sentenceEncoder(task)).embed(texts, { signal: task.signal }),
  };
}
