import { Random } from '../../core/random.ts';
import { clamp, sum } from '../../core/statistics.ts';
import type { Task } from '../../core/task.ts';
import { newAdapters } from '../../nn/adapters.ts';
import { fit, meanLoss, triangular } from '../../nn/fit.ts';
import { binaryCrossEntropy } from '../../nn/losses.ts';
import type { Objective } from '../../nn/optimiser.ts';
import type { Runtime } from '../../nn/runtime.ts';
import type { Weights } from '../../nn/tensor.ts';
import type { Lesson } from '../encoder.ts';
import type { TextModel } from '../text-model.ts';
import { layersRead, readWindows } from './network.ts';
import { Passages } from './passages.ts';

const RANK = 16;
/** For six layers of 384. A larger network takes less: at half this rate, twelve layers still collapse. */
const RATE = 1.5e-3;
/** The share of the rate at which adapters that know many shows learn one more. */
const ADAPTING = 0.3;
/** More passes over the boundaries only teach the network its training episodes by heart. */
const WINDOWS_PER_BOUNDARY = 3.5;
/** Small sets take small batches, so that they still get enough steps. */
const BATCH = { fewest: 8, most: 32, steps: 400 };
const VALIDATION_SHARE = 0.03;

interface Pupil {
  /** What progress reports and checkpoints call it. */
  subject: string;
  model: TextModel;
  /** Empty, unless it is being adapted. */
  learned: Weights;
  /** Tells it how many chapters each episode has, so that it needn't learn to recognise the show. */
  onlyRanks?: boolean;
}

/** Trains adapters on the text model's layers, with its biases and norms. Its matrices stay as they are. */
export async function trainReader(
  { subject, model, learned, onlyRanks }: Pupil,
  runtime: Runtime,
  lesson: Lesson,
  task: Task,
): Promise<Weights> {
  const { training, validation, seed } = lesson;
  const depth = layersRead(model.config);
  const pretrained = await model.weights(task);
  const isFrozen = (name: string): boolean =>
    name.includes('embeddings.') || pretrained.get(name)?.dims.length === 2;
  const layers = [...pretrained.keys()]
    .filter((name) => Number(/encoder\.layer\.(\d+)/.exec(name)?.[1]) < depth && isFrozen(name))
    .map((name) => name.slice(0, -'.weight'.length));
  const weights = new Map([
    ...pretrained,
    ...newAdapters(pretrained, layers, RANK, new Random(seed)),
    ...learned,
  ]);

  const objective: Objective = (scope) => {
    const { graph } = scope.network;
    const perToken = (name: string) => graph.input(name, 'float32', ['batch', 'length', 1]);
    const densities = graph.input('densities', 'float32', ['batch', 1, 1]);
    const { logits } = readWindows(scope, model.config);
    return binaryCrossEntropy(
      onlyRanks ? logits.add(densities) : logits,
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

  const rate =
    RATE * Math.min(1, (6 / depth) ** 2 * (384 / model.config.hidden_size)) * (learned.size ? ADAPTING : 1);
  const fitted = await fit(
    {
      subject,
      objective,
      weights,
      learns: (name) => !isFrozen(name),
      seed,
      steps,
      rounds: clamp(Math.round(steps / 200), 1, 10),
      batch: (random) => passages.draw(size, random, { perturbed: true }),
      rate: triangular(rate),
      validate: heldOut.length
        ? (adapters) => meanLoss(objective, new Map([...weights, ...adapters]), heldOut, runtime)
        : undefined,
      checkpoint: lesson.checkpoint(subject, model.name),
    },
    runtime,
    task,
  );
  return fitted.learned;
}
