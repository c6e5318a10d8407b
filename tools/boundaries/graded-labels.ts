import type { Example } from '../../src/core/episode.ts';
import { sum } from '../../src/core/statistics.ts';
import { softLabels } from '../../src/features/labels.ts';
import { addScaled } from '../../src/nn/tensor.ts';
import type { Grade } from './corpus.ts';

const SHARE_OF_GRADES = 0.8;

/** The makers' boundaries, partly shared out anew among the graded candidates. Their number stays. */
export function gradedLabels(example: Example, grades: readonly Grade[] = []): Float32Array {
  const makers = softLabels(example);
  if (grades.length === 0) return makers;
  const graded = new Float32Array(makers.length);
  // Squared, as makers seldom mark a change of middling grade.
  for (const { start, grade } of grades)
    addScaled(graded, softLabels({ ...example, boundaries: [start] }), grade ** 2);
  const scale = (SHARE_OF_GRADES * sum(makers)) / sum(graded);
  return makers.map((label, at) => Math.min(1, (1 - SHARE_OF_GRADES) * label + scale * graded[at]!));
}
