import type { Design, Model } from '../boundaries/model.ts';
import { boundaryLogits, PRIOR } from '../boundaries/network.ts';
import { Random } from '../core/random.ts';
import { clamp, sum } from '../core/statistics.ts';
import type { Task } from '../core/task.ts';
import { fit, meanLoss, triangular } from '../nn/fit.ts';
import { binaryCrossEntropy } from '../nn/losses.ts';
import type { Objective } from '../nn/optimiser.ts';
import { floats, type Tensor, type Weights } from '../nn/tensor.ts';
import { CROP_SENTENCES, Crops, type Encoded } from './crops.ts';
import type { Recipe } from './presets.ts';

export interface SegmenterConfig {
  training: Encoded[];
  validation: Encoded[];
  /** Makes each epoch's episodes, in place of `training`, whose sentences they hold. */
  joinAnew?(random: Random): Encoded[];
  seed: number;
  /** Passes over the training sentences. Default: what makes about 500 steps, and at most 40, or 10 to adapt. */
  epochs?: number;
  threads: number;
  checkpoint?: string;
  recipe?: Recipe;
  /** The targets and the crops in a batch, where they are not the recipe's or the usual ones. */
  labels?: Recipe['labels'];
  batch?: number;
  /** Hears the validation losses, in order, once training is over. */
  onValidated?(losses: number[]): void;
}

const RATE = { fresh: 3e-3, adapting: 7e-4 };
const BATCH = { fewest: 8, most: 32 };
const USUAL_STEPS = 500;
/** A network that knows many shows is worse at one of them after 40 passes over its few episodes than after none. */
const MOST_USUAL_EPOCHS = { fresh: 40, adapting: 10 };
/** A column that hardly varied in training must not be blown up when it does. */
const LEAST_DEVIATION = 0.01;
const MOST_VALIDATION_BATCHES = 16;

function columnStatistics(matrices: Tensor[], width: number): { mean: Tensor; deviation: Tensor } {
  const [sums, squares] = [new Float64Array(width), new Float64Array(width)];
  const count = sum(matrices.map(({ dims }) => dims[0]!));
  for (const { data } of matrices) {
    for (let first = 0; first < data.length; first += width) {
      for (let column = 0; column < width; column++) {
        const value = data[first + column]!;
        sums[column]! += value;
        squares[column]! += value * value;
      }
    }
  }
  const means = Array.from(sums, (total) => total / count);
  const variances = means.map((mean, column) =>
    Math.max(squares[column]! / count - mean ** 2, LEAST_DEVIATION ** 2),
  );
  return { mean: floats(means), deviation: floats(variances.map(Math.sqrt)) };
}

/** The weights of a new network that don't start at random. */
export function startingWeights(design: Design, examples: Encoded[], recipe?: Recipe): Weights {
  const weights: Weights = new Map(recipe && [['segmenter.logit.bias', floats([recipe.prior - PRIOR])]]);
  design.encoders.forEach(({ name, width }, index) => {
    const matrices = examples.map(({ features }) => features[index]!);
    for (const [statistic, tensor] of Object.entries(columnStatistics(matrices, width))) {
      weights.set(`segmenter.input.${name}.${statistic}`, tensor);
    }
  });
  return weights;
}

export function segmenterObjective(design: Design, recipe?: Recipe): Objective {
  return (scope) => {
    const { logits, present } = boundaryLogits(scope, design);
    const targets = scope.network.graph.input('targets', 'float32', ['time', 'batch', 1]);
    return (recipe?.loss ?? binaryCrossEntropy)(logits, targets, present);
  };
}

export function isTrained({ weights }: Model): boolean {
  return weights.has('segmenter.logit.weight');
}

/** Trains the model's BiLSTM, from its own weights if it has any, and returns all of the model's weights. */
export async function trainSegmenter(model: Model, config: SegmenterConfig, task: Task): Promise<Weights> {
  const { training, validation, joinAnew, seed, checkpoint, recipe } = config;
  const { labels = recipe?.labels, batch = recipe?.batch } = config;
  const mode = isTrained(model) ? 'adapting' : 'fresh';
  const weights = new Map([
    ...model.weights,
    ...(mode === 'adapting' ? [] : startingWeights(model, training, recipe)),
  ]);
  // The recurrence goes a sentence at a time, which leaves a GPU idle.
  const hardware = { threads: config.threads, device: 'cpu' } as const;

  const objective = segmenterObjective(model, recipe);
  const cropsIn = (examples: Encoded[]): number =>
    sum(examples.map(({ transcript }) => Math.max(1, transcript.sentences.length / CROP_SENTENCES)));
  const size = batch ?? clamp(Math.round(cropsIn(training) / 20), BATCH.fewest, BATCH.most);
  const stepsInEpoch = Math.ceil(cropsIn(training) / size);
  const epochs =
    config.epochs ?? recipe?.epochs ?? Math.min(USUAL_STEPS / stepsInEpoch, MOST_USUAL_EPOCHS[mode]);
  const steps = Math.ceil(Math.max(epochs, 1) * stepsInEpoch);
  let current = { epoch: 0, crops: new Crops(training, model, labels) };
  const cropsAt = (step: number): Crops => {
    const epoch = Math.ceil(step / stepsInEpoch);
    if (joinAnew && epoch !== current.epoch)
      current = { epoch, crops: new Crops(joinAnew(new Random(seed, -epoch)), model, labels) };
    return current.crops;
  };
  const heldOutCrops = new Crops(validation, model, labels);
  const heldOut = recipe
    ? heldOutCrops.cover(size, MOST_VALIDATION_BATCHES)
    : Array.from(
        { length: Math.min(Math.ceil(cropsIn(validation) / size), MOST_VALIDATION_BATCHES) },
        (_, index) => heldOutCrops.draw(size, new Random(seed, index), { perturbed: false }),
      );

  const { learned, scores } = await fit(
    {
      subject: 'segmenter',
      objective,
      weights,
      seed,
      steps,
      batch: (random, step) => cropsAt(step).draw(size, random, { perturbed: true }),
      rate: triangular(RATE[mode]),
      validate: heldOut.length
        ? (latest) => meanLoss(objective, new Map([...weights, ...latest]), heldOut, hardware)
        : undefined,
      patience: 4,
      checkpoint,
      ...(recipe && { rate: () => recipe.rate, weightDecay: 0, rounds: epochs, patience: recipe.patience }),
    },
    hardware,
    task,
  );
  config.onValidated?.(scores);
  return new Map([...weights, ...learned]);
}
