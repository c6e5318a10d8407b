import { type Combiner, logitsAt } from '../../src/boundaries/combine.ts';
import type { Evidence } from '../../src/boundaries/evidence.ts';
import type { Example } from '../../src/core/episode.ts';
import { sigmoid } from '../../src/core/statistics.ts';
import { softLabels } from '../../src/features/labels.ts';
import { addScaled, dot } from '../../src/nn/tensor.ts';

const NEWTON_STEPS = 10;
/** A Gaussian prior on the weights, for a column that tells its few boundaries perfectly. */
const RIDGE = 1;

/** An episode with what the scorers made of it. */
export interface Evidenced extends Example {
  evidence: Evidence;
  /** How much it counts, against the others. */
  odds: number;
}

/** Solves a system whose rows end with their right-hand sides, by Gauss–Jordan elimination. */
function solve(rows: Float32Array[]): Float32Array {
  rows.forEach((pivot, index) => {
    for (const other of rows) if (other !== pivot) addScaled(other, pivot, -other[index]! / pivot[index]!);
  });
  return Float32Array.from(rows, (row, index) => row.at(-1)! / row[index]!);
}

/** A logistic regression on the sentences that the reranker read, or on all where there is none. */
export function fitCombiner(episodes: readonly Evidenced[], columns: readonly string[]): Combiner {
  const samples = episodes.flatMap((episode) => {
    const { evidence, boundaries, odds } = episode;
    const labels = softLabels(episode);
    // The combiner only shares probability out, so the fit is told how much there is.
    const density = Math.log((boundaries.length + 1) / labels.length);
    return [...labels].flatMap((label, at) =>
      evidence.reranked?.[at] === 0
        ? []
        : { inputs: Float32Array.of(...logitsAt(evidence, columns, at), density, 1, 0), label, odds },
    );
  });

  const weights = new Float32Array(columns.length + 2);
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const rows = Array.from(weights, (weight, index) =>
      new Float32Array(weights.length + 1).with(index, RIDGE).with(-1, -RIDGE * weight),
    );
    for (const { inputs, label, odds } of samples) {
      const probability = sigmoid(dot(weights, inputs));
      rows.forEach((row, index) => {
        addScaled(row, inputs, odds * probability * (1 - probability) * inputs[index]!);
        row[weights.length]! += odds * (label - probability) * inputs[index]!;
      });
    }
    addScaled(weights, solve(rows), 1);
  }
  return Object.fromEntries(columns.map((name, index) => [name, Number(weights[index]!.toFixed(3))]));
}
