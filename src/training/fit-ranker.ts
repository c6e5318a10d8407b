import type { Peak } from '../boundaries/candidates.ts';
import { type Lattice, type LatticeWeights, marginals } from '../boundaries/ranker/lattice.ts';
import type { Random } from '../core/random.ts';
import { runningTotals } from '../core/statistics.ts';
import { addScaled } from '../nn/tensor.ts';

/** Seconds within which a candidate stands for a maker's start. */
const TOLERANCE = 15;
const FROM_NOTHING: Descent = { steps: 8000, rate: 0.3, firstSquare: 0 };

/** AdaGrad's settings. A large `firstSquare` keeps a weight with little evidence near its start. */
interface Descent {
  steps: number;
  rate: number;
  firstSquare: number;
  start?: LatticeWeights;
}

export interface LabelledLattice extends Lattice {
  /** Whether each candidate starts a chapter. */
  labels: boolean[];
  /** How often to draw it, against the others. */
  odds: number;
}

/** Each boundary goes to the best candidate near it, since that is the one that would be kept first. */
export function labelPeaks(peaks: readonly Peak[], boundaries: readonly number[]): boolean[] {
  const bestFirst = peaks.toSorted((left, right) => right.confidence - left.confidence);
  const taken = new Set<Peak | undefined>();
  for (const time of boundaries)
    taken.add(bestFirst.find((peak) => !taken.has(peak) && Math.abs(peak.start - time) <= TOLERANCE));
  return peaks.map((peak) => taken.has(peak));
}

/** Of the log likelihood of the labelled path: its features, less those to expect. */
function gradientOf(lattice: LabelledLattice, weights: LatticeWeights): LatticeWeights {
  const expected = marginals(lattice, weights);
  const gradient = { starts: weights.starts.map(() => 0), arcs: weights.arcs.map(() => 0) };
  const next = new Map<number, number>();
  let last = 0;
  for (const [index, label] of [...lattice.labels, true].entries()) {
    if (!label) continue;
    next.set(last, index + 1);
    last = index + 1;
  }
  lattice.starts.forEach((features, index) => {
    addScaled(gradient.starts, features, Number(lattice.labels[index]) - expected.starts[index]!);
  });
  lattice.arcs.forEach(({ from, to, features }, arc) => {
    addScaled(gradient.arcs, features, Number(next.get(from) === to) - expected.arcs[arc]!);
  });
  return gradient;
}

/** Maximises the likelihood of the labelled paths by AdaGrad, and returns the mean of the later weights. */
export function fitRanker(
  lattices: readonly LabelledLattice[],
  random: Random,
  { steps, rate, firstSquare, start }: Descent = FROM_NOTHING,
): LatticeWeights {
  const { starts, arcs } = lattices.find((lattice) => lattice.starts.length > 0)!;
  const filled = (value: number): LatticeWeights => ({
    starts: starts[0]!.map(() => value),
    arcs: arcs[0]!.features.map(() => value),
  });
  const weights = start ? { starts: start.starts.slice(), arcs: start.arcs.slice() } : filled(0);
  const [squares, average] = [filled(firstSquare), filled(0)];
  const odds = runningTotals(lattices.map(({ odds }) => odds));
  for (let step = 0; step < steps; step++) {
    const gradient = gradientOf(lattices[random.weighted(odds)]!, weights);
    for (const part of ['starts', 'arcs'] as const) {
      gradient[part].forEach((slope, index) => {
        squares[part][index]! += slope ** 2;
        weights[part][index]! += (rate * slope) / Math.sqrt(squares[part][index]! + 1e-6);
      });
      if (step >= steps / 2) addScaled(average[part], weights[part], 2 / steps);
    }
  }
  return average;
}
