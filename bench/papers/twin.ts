// Hands features and splits to twin.py, and checks Segue's training against it step for step.
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Model } from '../../src/boundaries/model.ts';
import { Random } from '../../src/core/random.ts';
import { hardLabels } from '../../src/features/labels.ts';
import { Optimiser } from '../../src/nn/optimiser.ts';
import { encodeSafetensors } from '../../src/nn/safetensors.ts';
import { floats, type Weights } from '../../src/nn/tensor.ts';
import { predict } from '../../src/papers/segmenting.ts';
import type { Split } from '../../src/papers/split.ts';
import { CROP_SENTENCES, Crops, type Encoded } from '../../src/training/crops.ts';
import { PRESETS } from '../../src/training/presets.ts';
import { segmenterObjective, startingWeights, trainSegmenter } from '../../src/training/train-segmenter.ts';
import { execute, root } from '../support/measure.ts';
import { pythonWith } from '../support/python.ts';

export type Paper = keyof typeof PRESETS;
/** What a paper leaves open, and Segue settles otherwise than PyTorch does. */
export const HABITS = ['scaled start', 'drawn', 'epsilon'] as const;
export type Departure = 'standardised' | 'clipped' | 'prior' | 'squeezed' | 'crops' | (typeof HABITS)[number];

/** All that Segue's training does, and the paper's doesn't. */
export const DEPARTURES: Record<Paper, Departure[]> = {
  ghinassi: ['standardised', 'clipped', 'crops', ...HABITS],
  berlage: ['standardised', 'clipped', 'prior', 'squeezed', 'crops', ...HABITS],
};

export const LOCKSTEP = 10;

export interface Job {
  paper: Paper;
  split: Split<Encoded>;
  departures: Departure[];
  seed: number;
  epochs?: number;
  patience?: number;
  /** So many steps on one batch, from the model's own weights. */
  lockstep?: number;
}

export interface Outcome {
  /** For each test episode, the probability that a segment starts at each place. */
  scores: number[][];
  /** On the validation episodes, after each epoch. */
  losses: number[];
}

export async function python(script: string, ...args: string[]): Promise<string> {
  const program = await pythonWith('torch', 'transformers');
  return (await execute([program, `${root}bench/papers/${script}`, ...args])).stdout;
}

function encodeJob({ split, ...job }: Job, model: Model): Buffer {
  const weights: Weights = new Map(model.weights);
  const parts = ['training', 'validation', 'test'] as const;
  for (const part of parts) {
    for (const [index, episode] of split[part].entries()) {
      weights.set(`${part}/${index}/starts`, floats(hardLabels(episode)));
      for (const [place, { name }] of model.encoders.entries())
        weights.set(`${part}/${index}/${name}`, episode.features[place]!);
    }
  }
  const { epochs, patience, batch } = PRESETS[job.paper].recipe;
  const settings = {
    ...job,
    ...Object.fromEntries(parts.map((part) => [part, split[part].length])),
    epochs: job.epochs ?? epochs,
    patience: job.patience ?? patience,
    cropsInBatch: batch,
    rejoin: Boolean(split.joinAnew),
    encoders: model.encoders.map(({ name }) => name),
    widths: model.encoders.map(({ width }) => width),
  };
  return encodeSafetensors({ weights, metadata: { job: JSON.stringify(settings) } });
}

/** Trains and tests the PyTorch twin on each job in turn. */
export async function runTwin(jobs: Job[], model: Model, work: string): Promise<Outcome[]> {
  const paths: string[] = [];
  for (const job of jobs) {
    paths.push(join(work, `job-${paths.length}.safetensors`));
    await writeFile(paths.at(-1)!, encodeJob(job, model));
  }
  const outcomes = JSON.parse(await python('twin.py', ...paths));
  for (const path of paths) await rm(path);
  return outcomes;
}

/** The same job in Segue, which always makes all of its departures. */
export async function runSegue(
  { paper, split, seed, epochs, patience }: Job,
  start: Model,
): Promise<Outcome> {
  const { recipe } = PRESETS[paper];
  const losses: number[] = [];
  const config = {
    ...split,
    seed,
    epochs,
    recipe: { ...recipe, patience: patience ?? recipe.patience },
    threads: 1,
    onValidated: (heard: number[]) => losses.push(...heard),
  };
  const model = { ...start, weights: await trainSegmenter(start, config, {}) };
  return { scores: (await predict(model, split.test, {})).map((scores) => [...scores]), losses };
}

/** Noise with which dropout keeps every unit. */
class NoDropout extends Random {
  override uniform(): number {
    return 1;
  }
}

function opening(episode: Encoded): Encoded {
  const sentences = episode.transcript.sentences.slice(0, CROP_SENTENCES);
  return {
    ...episode,
    transcript: { ...episode.transcript, sentences },
    boundaries: episode.boundaries.filter((time) => time <= sentences.at(-1)!.start),
    features: episode.features.map(({ data, dims }) =>
      floats(data.slice(0, sentences.length * dims[1]!), [sentences.length, dims[1]!]),
    ),
  };
}

/** Both sides take the same steps from the same weights. Gives how far the probabilities moved, and how far apart they end. */
export async function inLockstep(
  paper: Paper,
  start: Model,
  split: Split<Encoded>,
  work: string,
): Promise<{ moved: number; apart: number }> {
  const { recipe } = PRESETS[paper];
  const episodes = split.training.slice(0, 4).map(opening);
  const statistics = startingWeights(start, episodes, recipe);
  const problem = {
    objective: segmenterObjective(start, recipe),
    weights: statistics,
    weightDecay: 0,
    seed: 1,
  };
  const optimiser = await Optimiser.create(problem, { threads: 1, device: 'cpu' });
  // Without its unit, a model scores an episode's first words like any others.
  const latest = (): Model => ({
    ...start,
    unit: undefined,
    weights: new Map([...statistics, ...optimiser.weights]),
  });
  const test = episodes.map((episode) => ({ ...episode, unit: undefined }));
  const first = latest();
  const [batch] = new Crops(episodes, start, recipe.labels).cover(episodes.length, 1);
  for (let step = 1; step <= LOCKSTEP; step++)
    await optimiser.step(batch!, step, recipe.rate, new NoDropout());
  const ours = await predict(latest(), test, {});
  await optimiser.dispose();

  const job = { paper, departures: DEPARTURES[paper], seed: 1, lockstep: LOCKSTEP };
  const [theirs] = await runTwin(
    [{ ...job, split: { training: episodes, validation: [], test } }],
    first,
    work,
  );
  const gapTo = (others: ArrayLike<number>[]): number =>
    Math.max(
      ...ours.flatMap((own, episode) =>
        [...own].map((score, place) => (place ? Math.abs(score - others[episode]![place]!) : 0)),
      ),
    );
  return { moved: gapTo(await predict(first, test, {})), apart: gapTo(theirs!.scores) };
}
