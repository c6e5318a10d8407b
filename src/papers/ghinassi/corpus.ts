import type { Example } from '../../core/episode.ts';
import { Random } from '../../core/random.ts';
import type { TuningLosses } from '../../features/encoder.ts';
import type { Tensor } from '../../nn/tensor.ts';
import type { Split } from '../split.ts';

/** The labelled episodes of a study, and their features. */
export interface Corpus {
  episodes: Example[];
  /** One sentence on how the episodes are split. */
  splitting: string;
  /** Why an encoder can't run on these episodes, for each that can't. */
  missing: Map<string, string>;
  /** The split for a seed, counted from 1. */
  split(seed: number): Split;
  /** All that an encoder's features, the labels and the splits depend on. */
  identify(encoder: string): string;
  /** Each episode's [sentences, width]. An encoder that learns does so on the seed's training split. */
  features(encoder: string, seed: number): Promise<Map<Example, Tensor>>;
  /** How an encoder's fine-tuning went, if it is fine-tuned here. */
  tuning(encoder: string, seed: number): Promise<TuningLosses | undefined>;
}

/** Five parts train, one validates and one tests: the paper's 70, 15 and 15 per cent. */
export const PARTS = 7;

export const ROTATION = `Each seed tests on another seventh of the episodes, validates on the next, and trains on the rest.`;

/** With `trainOn`, fewer episodes train, and the same ones validate and test. */
export function rotatingSplit(episodes: readonly Example[], seed: number, trainOn?: number): Split {
  const shuffled = new Random(0).shuffled(episodes);
  const parts = (...wanted: number[]): Example[] =>
    shuffled.filter((_, index) => wanted.some((part) => (part + seed - 1) % PARTS === index % PARTS));
  return { test: parts(0), validation: parts(1), training: parts(2, 3, 4, 5, 6).slice(0, trainOn) };
}
