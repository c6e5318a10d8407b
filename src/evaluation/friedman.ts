import { SegueError } from '../core/errors.ts';
import { mean, sum } from '../core/statistics.ts';
import { chiSquareTail } from './chi-square.ts';

/** For each system, its score on each sample. Samples are in the same order, and higher is better. */
export type SystemScores = readonly (readonly number[])[];

export interface FriedmanTest {
  /** Chi-square distributed, with one degree of freedom fewer than there are systems. */
  statistic: number;
  /** The probability of ranks this uneven if all systems were equally good. */
  pValue: number;
  /** Each system's mean aligned rank. Lower is better. */
  meanRanks: number[];
}

export interface ControlComparison {
  /** The system's place in the scores. */
  system: number;
  /** Above 0 when the system is better than the control. */
  z: number;
  /** Two-sided, and multiplied by the number of comparisons. */
  pValue: number;
}

/** Ranks from 1 for the largest; ties share their mean rank. */
function ranksOf(values: readonly number[]): number[] {
  const order = [...values.keys()].sort((a, b) => values[b]! - values[a]!);
  const ranks = new Array<number>(values.length);
  for (let first = 0, end = 0; first < order.length; first = end) {
    // Subtracting a mean leaves rounding errors, which must not break ties.
    while (end < order.length && values[order[first]!]! - values[order[end]!]! < 1e-12) end++;
    for (const index of order.slice(first, end)) ranks[index] = (first + 1 + end) / 2;
  }
  return ranks;
}

/** Hodges and Lehmann's aligned ranks test of whether any of several systems differ. */
export function friedmanAlignedRanks(scores: SystemScores): FriedmanTest {
  const systems = scores.length;
  const samples = scores[0]?.length ?? 0;
  if (
    systems < 2 ||
    samples < 2 ||
    scores.some((row) => row.length !== samples || !row.every(Number.isFinite))
  ) {
    throw new SegueError(
      'usage',
      'The Friedman test needs two or more systems, all scored on the same two or more samples.',
    );
  }
  const overSystems = (rows: SystemScores, reduce: (column: number[]) => number): number[] =>
    rows[0]!.map((_, sample) => reduce(rows.map((row) => row[sample]!)));
  const squares = (values: number[]): number => sum(values.map((value) => value ** 2));

  const centres = overSystems(scores, mean);
  const allRanks = ranksOf(scores.flatMap((row) => row.map((score, sample) => score - centres[sample]!)));
  const ranks = scores.map((_, system) => allRanks.slice(system * samples, (system + 1) * samples));

  const cells = systems * samples;
  const between = squares(ranks.map(sum)) - (cells * samples * (cells + 1) ** 2) / 4;
  const within = (cells * (cells + 1) * (2 * cells + 1)) / 6 - squares(overSystems(ranks, sum)) / systems;
  const statistic = ((systems - 1) * between) / within;
  return { statistic, pValue: chiSquareTail(statistic, systems - 1), meanRanks: ranks.map(mean) };
}

/** After {@link friedmanAlignedRanks}, tests each of the other systems against the one at `control`. */
export function bonferroniDunn(scores: SystemScores, control = 0): ControlComparison[] {
  const { meanRanks } = friedmanAlignedRanks(scores);
  const systems = scores.length;
  const controlRank = meanRanks[control];
  if (controlRank === undefined) {
    throw new SegueError('usage', `\`control\` must be a system's place, from 0 to ${systems - 1}.`);
  }
  const standardError = Math.sqrt((systems * (systems * scores[0]!.length + 1)) / 6);
  return meanRanks.flatMap((rank, system) => {
    const z = (controlRank - rank) / standardError;
    return system === control
      ? []
      : { system, z, pValue: Math.min(1, (systems - 1) * chiSquareTail(z ** 2, 1)) };
  });
}
