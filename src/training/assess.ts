import type { Task } from '../core/task.ts';
import type { Example } from '../encoders/encoder.ts';
import type { Encoders } from '../encoders/encoders.ts';
import { meanOverShows, type ShowScore } from '../evaluation/averages.ts';
import { boundaryF1 } from '../evaluation/boundaries.ts';
import { chooseBoundaries } from '../segmenter/boundaries.ts';
import type { Model } from '../segmenter/model.ts';
import { Scorer } from '../segmenter/scorer.ts';

/** The model's F1 at ±15 s on these episodes. */
export async function assess(
  model: Model,
  encoders: Encoders,
  examples: Example[],
  task: Task,
): Promise<number> {
  const scorer = new Scorer(model, encoders);
  try {
    const results: ShowScore[] = [];
    for (const example of examples) {
      const scored = await scorer.score(example, task);
      const starts = chooseBoundaries(scored, model).map(({ start }) => start);
      results.push({ show: example.show, score: boundaryF1(example.boundaries, starts) });
    }
    return meanOverShows(results);
  } finally {
    await scorer.dispose();
  }
}
