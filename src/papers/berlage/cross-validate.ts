import { decode } from '../../boundaries/decode.ts';
import type { Example } from '../../core/episode.ts';
import { segmentsFromTimes } from '../../evaluation/segments.ts';
import { PRESETS } from '../../training/presets.ts';
import { searchSegmenter, type Trial } from '../../training/search.ts';
import type { StoryFolds } from '../joining/rejoin.ts';
import { encodedSplit, predict, type RowFeatures, untrainedModel } from '../segmenting.ts';
import type { StudyContext } from '../study.ts';

const { design, recipe } = PRESETS.berlage;

/** One row's search on one fold. */
export interface Cell {
  encoders: string[];
  seed: number;
  fold: number;
  trials: number;
  epochs?: number;
  patience?: number;
  units?: number;
}

export interface Run {
  seed: number;
  fold: number;
  trials: Trial[];
  best: Trial;
  /** For each test show, by name, the number of words in each segment that the best model finds. */
  segments: [show: string, lengths: number[]][];
}

/** The number of words in each segment, given the probability that one starts at each word. */
export function segmentsFound({ transcript }: Example, scores: Float32Array): number[] {
  const starts = decode({ transcript, scores }, design.decoder).map(({ start }) => start);
  return segmentsFromTimes(starts, transcript.sentences);
}

/** Searches for a row's settings on a fold's validation stories, and segments its test shows with the best. */
export async function runCell(
  {
    encoders,
    seed,
    fold,
    trials: count,
    epochs,
    patience = recipe.patience,
    units = design.network.units,
  }: Cell,
  folds: StoryFolds,
  features: RowFeatures,
  { context, task }: StudyContext,
): Promise<Run> {
  const subject = `${encoders.join('+')}, seed ${seed}, fold ${fold + 1}`;
  const split = encodedSplit(folds.split(fold, seed), features);
  const { model, best, trials } = await searchSegmenter(
    untrainedModel(PRESETS.berlage, features, { units }),
    { ...split, seed, epochs, recipe: { ...recipe, patience }, threads: context.runtime.threads },
    count,
    { ...task, onProgress: (step) => task.onProgress?.({ ...step, subject }) },
  );
  const scores = await predict(model, split.test, task);
  const segments: Run['segments'] = split.test.map((show, index) => [
    show.name,
    segmentsFound(show, scores[index]!),
  ]);
  return { seed, fold, trials, best, segments };
}
