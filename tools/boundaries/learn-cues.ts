import type { Example } from '../../src/core/episode.ts';
import { Random } from '../../src/core/random.ts';
import { floats, type Weights } from '../../src/nn/tensor.ts';
import { type CueSample, cueSamples, fitCues } from '../../src/training/fit-cues.ts';
import { crossFit } from './folds.ts';

export const samplesOf = (examples: Example[]): CueSample[] =>
  examples.flatMap((example, index) => cueSamples(example, new Random(index)));

/** The weights of a language's cue phrases, learned from all shows, and for each show from the others. */
export function learnCues(
  samples: CueSample[],
  language: string,
): { all: Weights; without(show: string): Weights } {
  const fit = (learnsFrom: (show: string) => boolean): Weights => {
    const own = samples.filter(({ show }) => learnsFrom(show));
    return new Map([[`cues.${language}`, floats(fitCues(own, new Random(1)))]]);
  };
  const all = fit(() => true);
  const folds = crossFit(
    samples.map(({ show }) => show),
    fit,
  );
  return { all, without: (show) => folds.get(show) ?? all };
}
