import { Random } from '../../core/random.ts';
import { clamp, sum } from '../../core/statistics.ts';
import type { Task } from '../../core/task.ts';
import { newAdapters } from '../../nn/adapters.ts';
import { fit, meanLoss, triangular } from '../../nn/fit.ts';
import { binaryCrossEntropy } from '../../nn/losses.ts';
import type { Objective } from '../../nn/optimiser.ts';
import type { Weights } from '../../nn/tensor.ts';
import type { Lesson, Resources } from '../encoder.ts';
import { readWindows } from './network.ts';
import { Passages } from './passages.ts';

const RANK = 16;
/** For six layers. A deeper network takes less: at this rate, twelve layers collapse to one answer. */
const RATE = 1.5e-3;
/** More passes over the boundaries only teach the network its training episodes by heart. */
const WINDOWS_PER_BOUNDARY = 3.5;
/** Small sets take small batches, so that they still get enough steps. */
const BATCH = { fewest: 8, most: 32, steps: 400 };
const VALIDATION_SHARE = 0.03;

/** Trains adapters on the text model's layers, with its biases and norms. Its matrices stay as they are. */
export async function trainContext(
  resources: Resources,
  learned: Weights,
  lesson: Lesson,
  task: Task,
): Promise<Weights> {
  const { runtime } = resources;
  const { training, validation, seed } = lesson;
  const model = await resources.textModel(task);
  const pretrained = await model.weights(task);
  const isFrozen = (name: string): boolean =>
    name.includes('embeddings.') || pretrained.get(name)?.dims.length === 2;
  const layers = [...pretrained.keys()]
    .filter((name) => name.includes('encoder.layer.') && isFrozen(name))
    .map((name) => name.slice(0, -'.weight'.length));
  const weights = new Map([
    ...pretrained,
    ...newAdapters(pretrained, layers, RANK, new Random(seed)),
    ...learned,
  ]);

  const objective: Objective = (scope) => {
    const perToken = (name: string) => scope.network.graph.input(name, 'float32', ['batch', 'length', 1]);
    return binaryCrossEntropy(
      readWindows(scope, model.config).logits,
      perToken('targets'),
      perToken('weights'),
    );
  };
  const windows = WINDOWS_PER_BOUNDARY * sum(training.map(({ boundaries }) => boundaries.length + 1));
  const size = clamp(Math.round(windows / BATCH.steps), BATCH.fewest, BATCH.most);
  const steps = Math.ceil(windows / size);
  const passages = new Passages(model, training);
  const heldOutPassages = new Passages(model, validation);
  const heldOut = Array.from(
    { length: validation.length && Math.ceil(steps * VALIDATION_SHARE) + 2 },
    (_, index) => heldOutPassages.draw(size, new Random(seed, index), { perturbed: false }),
  );

  const fitted = await fit(
    {
      subject: 'context',
      objective,
      weights,
      learns: (name) => !isFrozen(name),
      seed,
      steps,
      rounds: clamp(Math.round(steps / 200), 1, 10),
      batch: (random) => passages.draw(size, random, { perturbed: true }),
      rate: triangular(RATE * Math.min(1, 6 / model.config.num_hidden_layers) ** 2),
      validate: heldOut.length
        ? (adapters) => meanLoss(objective, new Map([...weights, ...adapters]), heldOut, runtime)
        : undefined,
      checkpoint: lesson.checkpoint('context'),
    },
    runtime,
    task,
  );
  return fitted.learned;
}
