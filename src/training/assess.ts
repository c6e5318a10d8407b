import { decode } from '../boundaries/decode.ts';
import { Detector } from '../boundaries/detector.ts';
import type { Model } from '../boundaries/model.ts';
import type { Example } from '../core/episode.ts';
import type { Task } from '../core/task.ts';
import { meanOverShows, type ShowScore } from '../evaluation/averages.ts';
import { boundaryF1 } from '../evaluation/boundaries.ts';
import type { Encoders } from '../features/encoders.ts';

/** The model's F1 at ±15 s on these episodes. */
export async function assess(
  model: Model,
  encoders: Encoders,
  examples: Example[],
  task: Task,
): Promise<number> {
  const detector = new Detector(model, encoders);
  try {
    const results: ShowScore[] = [];
    for (const example of examples) {
      const scored = await detector.score(example, task);
      const starts = decode(scored, model.decoder).map(({ start }) => start);
      results.push({ show: example.show, score: boundaryF1(example.boundaries, starts) });
    }
    return meanOverShows(results);
  } finally {
    await detector.dispose();
  }
}
