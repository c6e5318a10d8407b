import { mean, sum } from '../core/statistics.ts';
import { matchTimes } from './boundaries.ts';
import { type PrecisionRecall, precisionRecall } from './precision-recall.ts';
import { checkWindow, pairBoundaries, type Segments } from './segments.ts';

/** B-P, B-R and B-F1, with B itself. */
export interface BoundarySimilarity extends PrecisionRecall {
  /** B: 1 less the cost of editing one segmentation into the other, per boundary or pair of boundaries. */
  similarity: number;
}

/** Ghinassi et al.'s near-miss window: a seventh of the mean segment length, and at least 2. */
export function nearMissWindow(reference: Segments): number {
  return Math.max(2, Math.round(mean(reference) / 7));
}

/**
 * Fournier's boundary similarity, as segeval computes it for (reference, predicted). Boundaries fewer than
 * `window` units apart are a near miss.
 */
export function boundarySimilarity(reference: Segments, predicted: Segments, window = 2): BoundarySimilarity {
  checkWindow(window);
  const { reference: truths, predicted: guesses } = pairBoundaries(reference, predicted);
  const distances = matchTimes(truths, guesses, window - 1).map(([truth, guess]) =>
    Math.abs(truths[truth]! - guesses[guess]!),
  );
  const missed = truths.length - distances.length;
  const invented = guesses.length - distances.length;
  const nearMissCost = sum(distances) / window;
  const total = distances.length + missed + invented;

  // segeval credits a near miss with its cost, so a farther miss earns more. Published figures rest on that.
  const hits = distances.filter((distance) => distance === 0).length + nearMissCost;
  return {
    similarity: total === 0 ? 1 : (distances.length - nearMissCost) / total,
    ...precisionRecall(hits, hits + invented, hits + missed),
  };
}
