// The reranker first learns from makers' starts and the text around them, where most of what is no start is easy to tell.
// Here it goes on to the first stage's own candidates, each with a grade for how great a change it is.
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Model } from '../../src/boundaries/model.ts';
import type { Example } from '../../src/core/episode.ts';
import { Random } from '../../src/core/random.ts';
import { firstAtLeast } from '../../src/core/search.ts';
import { clamp } from '../../src/core/statistics.ts';
import type { Task } from '../../src/core/task.ts';
import { layersRead, readWindows } from '../../src/features/context/network.ts';
import { type LabelledStream, toLabelledStream, UNLABELLED } from '../../src/features/context/passages.ts';
import { TextModel } from '../../src/features/text-model.ts';
import { digest } from '../../src/files/digest.ts';
import { mergeAdapters } from '../../src/nn/adapters.ts';
import { fit, triangular } from '../../src/nn/fit.ts';
import { binaryCrossEntropy } from '../../src/nn/losses.ts';
import type { Batch, Objective } from '../../src/nn/optimiser.ts';
import type { Runtime } from '../../src/nn/runtime.ts';
import { digestWeights } from '../../src/nn/safetensors.ts';
import { floats, type Weights, withoutPrefix, withPrefix, zeros } from '../../src/nn/tensor.ts';
import type { Grade } from './corpus.ts';

const PREFIX = 'reranker.';
const BATCH = 6;
const EPOCHS = 2;
const RATE = 2.5e-4;
/** The layers below this one stay as they are, which spares their gradients. */
const FIRST_LAYER = 3;
/** The tokens in a window, and how far its candidate may be from the middle. */
const WINDOW = { length: 191, shift: 24 };
/** Seconds. A grade is for a change at or near its candidate. */
const GRADE_BLUR = 4;
/** Few markers are near a start, so the makers' loss is small beside the grades'. */
const WEIGHT_OF_MAKERS = 1.5;
const STEPS_BETWEEN_CHECKPOINTS = 100;

export interface Graded extends Example {
  grades: Grade[];
}

/** An episode's tokens, each with its grade and how much that counts. */
interface GradedStream extends LabelledStream {
  grades: Float32Array;
  nearness: Float32Array;
}

interface Place {
  stream: GradedStream;
  marker: number;
}

function placesOf(model: TextModel, episode: Graded): Place[] {
  const labelled = toLabelledStream(model, episode);
  const { length } = labelled.ids;
  const stream = { ...labelled, grades: new Float32Array(length), nearness: new Float32Array(length) };
  const starts = episode.transcript.sentences.map(({ start }) => start);
  return episode.grades.map(({ start, grade }) => {
    for (const [sentence, marker] of stream.markers.entries()) {
      const nearness = Math.exp(-(((starts[sentence]! - start) / GRADE_BLUR) ** 2) / 2);
      if (nearness <= stream.nearness[marker]!) continue;
      stream.grades[marker] = grade;
      stream.nearness[marker] = nearness;
    }
    return { stream, marker: stream.markers[firstAtLeast(starts, start)]! };
  });
}

function batchOf(model: TextModel, places: Place[], random: Random): Batch {
  const windows = places.map(({ stream, marker }) => {
    const wanted = marker - Math.floor(WINDOW.length / 2) - WINDOW.shift + random.below(2 * WINDOW.shift);
    const start = clamp(wanted, 0, Math.max(0, stream.ids.length - WINDOW.length));
    return { stream, start, end: start + WINDOW.length };
  });
  const batch = model.pad(
    windows.map(({ stream, start, end }) => [model.opening, ...stream.ids.subarray(start, end)]),
  );
  const length = batch.ids.dims[1]!;
  const perToken = (part: 'labels' | 'grades' | 'nearness', map = (value: number): number => value) => {
    const tensor = zeros([places.length, length, 1]);
    for (const [place, { stream, start, end }] of windows.entries())
      tensor.data.set(stream[part].subarray(start, end).map(map), place * length + 1);
    return tensor;
  };
  return {
    ...batch,
    targets: perToken('labels', (label) => Math.max(0, label)),
    weights: perToken('labels', (label) => Number(label !== UNLABELLED)),
    grades: perToken('grades'),
    nearness: perToken('nearness'),
    densities: floats(
      places.map(({ stream }) => stream.density),
      [places.length, 1, 1],
    ),
  };
}

function objectiveOf({ config }: TextModel): Objective {
  return (scope) => {
    const { graph } = scope.network;
    const perToken = (name: string) => graph.input(name, 'float32', ['batch', 'length', 1]);
    const { logits, grades } = readWindows(scope, config);
    const atDensity = logits.add(graph.input('densities', 'float32', ['batch', 1, 1]));
    return binaryCrossEntropy(atDensity, perToken('targets'), perToken('weights'))
      .mul(WEIGHT_OF_MAKERS)
      .add(binaryCrossEntropy(grades!, perToken('grades'), perToken('nearness')));
  };
}

export async function teachReranker(
  networks: Model,
  episodes: Graded[],
  runtime: Runtime,
  task: Task,
): Promise<Model> {
  const model = await TextModel.load(runtime, networks.reranker!.textModel, task);
  const learned = [...withoutPrefix(networks.weights, PREFIX)];
  const isKept = (name: string): boolean => Number(/encoder\.layer\.(\d+)/.exec(name)?.[1]) < FIRST_LAYER;
  const pretrained = await model.weights(task, layersRead(model.config));
  const learning: Weights = new Map([
    ...learned.filter(([name]) => !isKept(name)),
    ['grade.weight', zeros([1, model.config.hidden_size])],
    ['grade.bias', zeros([1])],
  ]);

  const places = episodes.flatMap((episode) => placesOf(model, episode));
  const order = Array.from({ length: EPOCHS }, (_, epoch) => new Random(epoch).shuffled(places)).flat();
  const steps = Math.floor((EPOCHS * places.length) / BATCH);
  const settings = [BATCH, EPOCHS, RATE, FIRST_LAYER, WINDOW, GRADE_BLUR, WEIGHT_OF_MAKERS];
  const key = digest([
    digestWeights(learning),
    JSON.stringify([settings, episodes.map(({ grades }) => grades)]),
  ]);
  const fitted = await fit(
    {
      subject: 'reranker',
      objective: objectiveOf(model),
      weights: new Map([
        ...mergeAdapters(new Map([...pretrained, ...learned.filter(([name]) => isKept(name))])),
        ...learning,
      ]),
      learns: (name) => learning.has(name),
      precision: runtime.precision,
      seed: 1,
      steps,
      rounds: Math.ceil(steps / STEPS_BETWEEN_CHECKPOINTS),
      batch: (random, step) => batchOf(model, order.slice((step - 1) * BATCH, step * BATCH), random),
      rate: triangular(RATE),
      checkpoint: join(tmpdir(), `segue-reranker-${key}.safetensors`),
    },
    runtime,
    task,
  );
  return { ...networks, weights: new Map([...networks.weights, ...withPrefix(fitted.learned, PREFIX)]) };
}
