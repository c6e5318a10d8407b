import { existsSync } from 'node:fs';
import { SegueError } from '../core/errors.ts';
import { Random } from '../core/random.ts';
import type { Task } from '../core/task.ts';
import { writeFileAtomic } from '../files/atomic.ts';
import { Graph } from './graph.ts';
import { type Batch, type Objective, Optimiser, type Problem } from './optimiser.ts';
import { encodeSafetensors, readSafetensors } from './safetensors.ts';
import { Scope } from './scope.ts';
import { type Hardware, Session } from './session.ts';
import { type Weights, withoutPrefix, withPrefix } from './tensor.ts';

export interface Plan extends Problem {
  /** What progress reports call this network. */
  subject: string;
  steps: number;
  /** Draws the batch for a step, counted from 1. All randomness must come from `random`, so that a resumed run repeats an unbroken one. */
  batch(random: Random, step: number): Batch | Promise<Batch>;
  /** The learning rate at a share of the run, from 0 to 1. */
  rate(share: number): number;
  /** Scores the learned weights on held-out data; lower is better. Without it, the last weights win. */
  validate?(learned: Weights): Promise<number>;
  /** How many times to validate and save. Default: 10. */
  rounds?: number;
  /** Rounds without a better score before training stops. Default: 3. */
  patience?: number;
  /** A file to save to after each round, and to resume from. Its name must stand for the data and settings. */
  checkpoint?: string;
}

export interface Fitted {
  /** The best values of the parameters that learned. */
  learned: Weights;
  /** The validation score after each round. */
  scores: number[];
}

const WARM_UP = 0.06;

/** A rate that climbs to `peak` early, then falls evenly to nothing. */
export function triangular(peak: number): (share: number) => number {
  return (share) => peak * Math.min(share / WARM_UP, (1 - share) / (1 - WARM_UP));
}

/** The mean loss over some batches, with no dropout. */
export async function meanLoss(
  objective: Objective,
  weights: Weights,
  batches: Batch[],
  hardware: Hardware,
): Promise<number> {
  const graph = new Graph();
  graph.output('loss', objective(new Scope({ graph, weights })));
  const session = await Session.open(graph.encode(), hardware);
  try {
    let sum = 0;
    for (const batch of batches) sum += (await session.run(batch)).loss!.data[0]!;
    return sum / batches.length;
  } finally {
    await session.dispose();
  }
}

/** Trains a network, keeps its best weights, and stops early when they no longer improve. */
export async function fit(plan: Plan, hardware: Hardware, task: Task): Promise<Fitted> {
  const { steps, subject, checkpoint, patience = 3 } = plan;
  const rounds = Math.min(plan.rounds ?? 10, steps);
  const optimiser = await Optimiser.create(plan, hardware);
  try {
    let learned = optimiser.weights;
    let scores: number[] = [];
    if (checkpoint && existsSync(checkpoint)) {
      const saved = await readSafetensors(checkpoint);
      optimiser.state = withoutPrefix(saved.weights, 'state/');
      learned = withoutPrefix(saved.weights, 'best/');
      scores = JSON.parse(saved.metadata.scores!);
    }

    const roundsSinceBest = (): number => scores.length - 1 - scores.lastIndexOf(Math.min(...scores));
    const stepsBefore = (round: number): number => Math.round((steps * round) / rounds);
    while (scores.length < rounds && roundsSinceBest() < patience) {
      for (let step = stepsBefore(scores.length) + 1; step <= stepsBefore(scores.length + 1); step++) {
        task.signal?.throwIfAborted();
        const random = new Random(plan.seed, step);
        const loss = await optimiser.step(
          await plan.batch(random, step),
          step,
          plan.rate((step - 0.5) / steps),
          random,
        );
        if (!Number.isFinite(loss))
          throw new SegueError('model', `Training ${subject} diverged; try another seed.`);
        task.onProgress?.({ stage: 'train', subject, done: step, total: steps });
      }
      scores.push((await plan.validate?.(optimiser.weights)) ?? 0);
      if (roundsSinceBest() === 0) learned = optimiser.weights;
      if (checkpoint) {
        const weights = new Map([...withPrefix(optimiser.state, 'state/'), ...withPrefix(learned, 'best/')]);
        await writeFileAtomic(
          checkpoint,
          encodeSafetensors({ weights, metadata: { scores: JSON.stringify(scores) } }),
        );
      }
    }
    return { learned, scores };
  } finally {
    await optimiser.dispose();
  }
}
