import type { Task } from '../core/task.ts';
import type { Example, Resources } from '../encoders/encoder.ts';
import { meanOverShows } from '../evaluation/averages.ts';
import { boundaryF1 } from '../evaluation/boundaries.ts';
import { chooseBoundaries } from '../segmenter/boundaries.ts';
import type { Model } from '../segmenter/model.ts';
import { Segmenter } from '../segmenter/segmenter.ts';

/** Scores the episodes once, and returns their F1 at ±15 s as a function of the model's eagerness. */
export async function assess(
  model: Model,
  encoders: Resources,
  examples: Example[],
  task: Task,
): Promise<(eagerness: number) => number> {
  const segmenter = await Segmenter.load(model, encoders);
  const scored: (Example & { scores: Float32Array })[] = [];
  try {
    for (const example of examples)
      scored.push({ ...example, scores: await segmenter.chances(example, task) });
  } finally {
    await segmenter.dispose();
  }
  return (eagerness) =>
    meanOverShows(
      scored.map((episode) => {
        const starts = chooseBoundaries(episode, eagerness, {}, model.threshold).map(({ start }) => start);
        return { show: episode.show, score: boundaryF1(episode.boundaries, starts) };
      }),
    );
}
