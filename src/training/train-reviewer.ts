import type { Task } from '../core/task.ts';
import { trainReader } from '../encoders/context/train.ts';
import type { Lesson } from '../encoders/encoder.ts';
import { TextModel } from '../encoders/text-model.ts';
import type { Runtime } from '../nn/runtime.ts';
import { withoutPrefix, withPrefix } from '../nn/tensor.ts';
import type { Model } from '../segmenter/model.ts';
import { REVIEWER } from '../segmenter/reviewer.ts';

/** Trains the model's reviewer, if it names one. It learns apart from the first stage, and needs nothing of it. */
export async function trainReviewer(
  model: Model,
  runtime: Runtime,
  lesson: Lesson,
  task: Task,
): Promise<Model> {
  if (!model.reviewer) return model;
  const prefix = `${REVIEWER}.`;
  const pupil = {
    subject: REVIEWER,
    model: await TextModel.load(runtime, model.reviewer, task),
    learned: withoutPrefix(model.weights, prefix),
    onlyRanks: true,
  };
  const learned = await trainReader(pupil, runtime, lesson, task);
  return { ...model, weights: new Map([...model.weights, ...withPrefix(learned, prefix)]) };
}
