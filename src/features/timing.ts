import { median } from '../core/statistics.ts';
import type { Transcript } from '../core/transcript.ts';
import { fromColumns, row, type Tensor } from '../nn/tensor.ts';
import type { Encoder } from './encoder.ts';

/** The first columns are ones that many transcripts lack; 0 stands for "unknown". */
const UNRELIABLE_COLUMNS = 3;
const CHANCE_OF_HIDING = 0.4;
/** A sentence's seconds and letters. */
export const LENGTH_COLUMNS: readonly number[] = [3, 4];

function signedLog(value: number): number {
  return Math.sign(value) * Math.log1p(Math.abs(value));
}

function timingFeatures({ sentences, duration }: Transcript): Tensor {
  const steps = sentences.map(({ start, end }, index) => (sentences[index + 1]?.start ?? end) - start);
  const secondsPerLetter = median(sentences.map(({ text }, index) => steps[index]! / text.length));
  const sincePrevious = (measure: (previous: number) => number): number[] =>
    sentences.map((_, index) => (index === 0 ? 0 : measure(index - 1)));

  const pause = sincePrevious((at) => Math.log1p(Math.max(0, sentences[at + 1]!.start - sentences[at]!.end)));
  // Where cues have no gaps, a pause still shows as more time than the words needed.
  const impliedPause = sincePrevious((at) =>
    signedLog(steps[at]! - sentences[at]!.text.length * secondsPerLetter),
  );
  const speakerChange = sincePrevious((at) => {
    const { speaker } = sentences[at + 1]!;
    if (speaker === undefined) return 0;
    return speaker === sentences[at]!.speaker ? -1 : 1;
  });
  const length = Math.max(duration, sentences.at(-1)!.end, 1);
  return fromColumns(
    [
      pause,
      impliedPause,
      speakerChange,
      steps.map(Math.log1p),
      sentences.map(({ text }) => Math.log1p(text.length)),
      sentences.map(({ start }) => start / length),
      sentences.map(({ start }) => Math.log1p(start)),
      sentences.map(({ start }) => Math.log1p(length - start)),
      sentences.map(() => Math.log(length)),
    ],
    sentences.length,
  );
}

/** Pauses, changes of speaker, and each sentence's length and place in the episode. */
export const timing: Encoder = {
  modality: 'timing',
  load: async () => ({ encode: async ({ transcript }) => timingFeatures(transcript) }),
  perturb(crop, random) {
    for (let column = 0; column < UNRELIABLE_COLUMNS; column++) {
      if (random.uniform() >= CHANCE_OF_HIDING) continue;
      for (let index = 0; index < crop.dims[0]!; index++) row(crop, index)[column] = 0;
    }
  },
};
