import type { Task } from '../core/task.ts';
import type { Example, Resources } from '../encoders/encoder.ts';
import { meanOverShows, type ShowScore } from '../evaluation/averages.ts';
import { boundaryF1 } from '../evaluation/boundaries.ts';
import { chooseBoundaries } from '../segmenter/boundaries.ts';
import type { Model } from '../segmenter/model.ts';
import { Segmenter } from '../segmenter/segmenter.ts';

/** The model's F1 at ±15 s on these episodes. */
export async function assess(
  model: Model,
  encoders: Resources,
  examples: Example[],
  task: Task,
): Promise<number> {
  const segmenter = await Segmenter.load(model, encoders);
  try {
    const results: ShowScore[] = [];
    for (const example of examples) {
      const scored = await segmenter.score(example, task);
      const starts = chooseBoundaries(scored, model).map(({ start }) => start);
      results.push({ show: example.show, score: boundaryF1(example.boundaries, starts) });
    }
    return meanOverShows(results);
  } finally {
    await segmenter.dispose();
  }
}
