import type { Example } from '../../core/episode.ts';
import { Random } from '../../core/random.ts';
import { clamp, sum } from '../../core/statistics.ts';
import type { Task } from '../../core/task.ts';
import { newAdapters } from '../../nn/adapters.ts';
import { fit, triangular } from '../../nn/fit.ts';
import { binaryCrossEntropy } from '../../nn/losses.ts';
import type { Objective } from '../../nn/optimiser.ts';
import type { Runtime } from '../../nn/runtime.ts';
import type { Weights } from '../../nn/tensor.ts';
import type { TrainingConfig } from '../encoder.ts';
import type { TextModel } from '../text-model.ts';
import { layersRead, readWindows } from './network.ts';
import { Passages } from './passages.ts';

const RANK = 16;
/** For six layers of 384. A larger network takes less, or it collapses to one answer. */
const RATE = 1.5e-3;
/** More passes over the boundaries only teach the network its training episodes by heart. */
const WINDOWS_PER_BOUNDARY = 3.5;
/** Small sets take small batches, so that they still get enough steps. */
const BATCH = { fewest: 8, most: 32, steps: 400 };
const STEPS_BETWEEN_CHECKPOINTS = 50;

interface FineTuneTarget {
  /** What progress reports and checkpoints call it. */
  subject: string;
  model: TextModel;
  /** Tells it how many chapters each episode has, so that it needn't learn to recognise the show. */
  onlyRanks?: boolean;
}

function schedule({ config }: TextModel, examples: Example[]): { size: number; steps: number; rate: number } {
  const chapters = sum(examples.map(({ boundaries }) => boundaries.length + 1));
  const rate = RATE * Math.min(1, (6 / layersRead(config)) ** 2 * (384 / config.hidden_size));
  const windows = WINDOWS_PER_BOUNDARY * chapters;
  const size = clamp(Math.round(windows / BATCH.steps), BATCH.fewest, BATCH.most);
  return { size, steps: Math.ceil(windows / size), rate };
}

/** Trains adapters on the text model's layers, with their biases and norms. Its matrices stay as they are. */
export async function trainReader(
  target: FineTuneTarget,
  runtime: Runtime,
  setup: TrainingConfig,
  task: Task,
): Promise<Weights> {
  const { subject, model, onlyRanks } = target;
  const { training, seed } = setup;
  const pretrained = await model.weights(task, layersRead(model.config));
  const isFrozen = (name: string): boolean =>
    name.includes('embeddings.') || pretrained.get(name)?.dims.length === 2;
  const isRead = (name: string): boolean =>
    Number(/encoder\.layer\.(\d+)/.exec(name)?.[1]) < layersRead(model.config);
  const layers = [...pretrained.keys()]
    .filter((name) => isRead(name) && isFrozen(name))
    .map((name) => name.slice(0, -'.weight'.length));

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
  const { size, steps, rate } = schedule(model, training);
  const passages = new Passages(model, training);

  const fitted = await fit(
    {
      subject,
      objective,
      weights: new Map([...pretrained, ...newAdapters(pretrained, layers, RANK, new Random(seed))]),
      learns: (name) => !isFrozen(name),
      precision: runtime.precision,
      seed,
      steps,
      rounds: Math.ceil(steps / STEPS_BETWEEN_CHECKPOINTS),
      batch: (random) => passages.draw(size, random),
      rate: triangular(rate),
      checkpoint: setup.checkpoint(subject, model.name),
    },
    runtime,
    task,
  );
  return fitted.learned;
}
