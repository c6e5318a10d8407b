import type { Candidate } from '../../src/boundaries/candidates.ts';
import { mean } from '../../src/core/statistics.ts';
import { matchTimes, scoredStarts } from '../../src/evaluation/boundaries.ts';
import { printTable } from '../support/table.ts';

/** The edges of the bands of confidence. */
const EDGES = [0, 0.2, 0.4, 0.6, 0.8, Number.POSITIVE_INFINITY];

export interface Marked {
  /** The makers' starts. */
  boundaries: number[];
  marks: Candidate[];
}

/** How often the marks in each band of confidence are within 15 s of a maker's start. */
export function printCalibration(episodes: readonly Marked[]): void {
  const judged = episodes.flatMap(({ boundaries, marks }) => {
    const scored = marks.filter(({ start }) => scoredStarts([start]).length > 0);
    const pairs = matchTimes(
      scoredStarts(boundaries),
      scored.map(({ start }) => start),
      15,
    );
    return scored.map(({ confidence }, index) => ({
      confidence,
      isRight: pairs.some(([, mark]) => mark === index),
    }));
  });
  const rows = EDGES.slice(1).map((high, band) => {
    const own = judged.filter(({ confidence }) => confidence >= EDGES[band]! && confidence < high);
    return {
      Confidence: `${EDGES[band]} to ${Math.min(high, 1)}`,
      Marks: own.length,
      'Mean confidence': mean(own.map(({ confidence }) => confidence)).toFixed(2),
      Right: mean(own.map(({ isRight }) => Number(isRight))).toFixed(2),
    };
  });
  printTable(
    'Calibration',
    rows.filter(({ Marks }) => Marks > 0),
  );
}
