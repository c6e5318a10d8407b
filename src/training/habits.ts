// What one show does its own way: the phrases that open its chapters, and the evidence that its makers go by.
import { Detector } from '../boundaries/detector.ts';
import type { Model } from '../boundaries/model.ts';
import { paceOf } from '../boundaries/pace.ts';
import { atPace, latticeOf, shortlist } from '../boundaries/ranker/features.ts';
import { asModelWeights, latticeWeightsIn } from '../boundaries/ranker/rank.ts';
import { Random } from '../core/random.ts';
import type { Task } from '../core/task.ts';
import type { TrainingConfig } from '../features/encoder.ts';
import type { Encoders } from '../features/encoders.ts';
import { addScaled, floats } from '../nn/tensor.ts';
import { type CueSample, cueSamples, fitCues } from './fit-cues.ts';
import { fitRanker, type LabelledLattice, labelPeaks } from './fit-ranker.ts';

/** AdaGrad's rate for the phrases, and their weight in the combiner. */
const PHRASES = { rate: 0.03, weight: 0.7 };
const RANKER = { stepsPerEpisode: 14, rate: 0.03, firstSquare: 10 };

/** Learns from a ranked model's errors, so it must come before any network has learned these episodes. */
export async function learnHabits(
  model: Model,
  encoders: Encoders,
  { training, seed }: TrainingConfig,
  task: Task,
): Promise<Model> {
  if (!model.ranker) return model;
  const random = new Random(seed);
  const pace = paceOf(training);
  const lattices: LabelledLattice[] = [];
  const samples = new Map<string, CueSample[][]>();
  const detector = new Detector(model, encoders);
  try {
    for (const [done, example] of training.entries()) {
      task.onProgress?.({ stage: 'train', subject: 'habits', done, total: training.length });
      const observed = await detector.observe(example, task);
      const peaks = shortlist(observed);
      const lattice = atPace(latticeOf(observed, peaks, model.ranker.columns), pace);
      if (peaks.length > 0)
        lattices.push({ ...lattice, labels: labelPeaks(peaks, example.boundaries), odds: 1 });
      const name = `habits.${example.transcript.language ?? 'en'}`;
      samples.set(name, [...(samples.get(name) ?? []), cueSamples(example, random, observed.probabilities)]);
    }
  } finally {
    await detector.dispose();
  }
  if (lattices.length === 0) return model;

  const steps = RANKER.stepsPerEpisode * lattices.length;
  const ranker = fitRanker(lattices, random, { ...RANKER, steps, start: latticeWeightsIn(model.weights) });
  const weights = new Map([...model.weights, ...asModelWeights(ranker)]);
  for (const [name, episodes] of samples) {
    const phrases = fitCues(episodes.flat(), random, PHRASES.rate);
    const earlier = weights.get(name);
    if (earlier) addScaled(phrases, earlier.data, 1);
    weights.set(name, floats(phrases));
  }
  return { ...model, weights, combiner: { ...model.combiner, habits: PHRASES.weight } };
}
