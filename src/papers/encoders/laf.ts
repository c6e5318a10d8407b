import type { Sentence } from '../../core/transcript.ts';
import type { Encoder } from '../../features/encoder.ts';
import { fromColumns, type Tensor } from '../../nn/tensor.ts';

/** Each sentence's duration, and the pause after it, in seconds: [sentences, 2]. */
function durationsAndPauses(sentences: readonly Sentence[]): Tensor {
  const durations = sentences.map(({ start, end }) => end - start);
  const pauses = sentences.map(({ end }, index) => Math.max(0, (sentences[index + 1]?.start ?? end) - end));
  return fromColumns([durations, pauses], sentences.length);
}

/** Ghinassi et al.'s low-level acoustic features. */
export const laf: Encoder = {
  modality: 'timing',
  load: async () => ({ encode: async ({ transcript }) => durationsAndPauses(transcript.sentences) }),
};
