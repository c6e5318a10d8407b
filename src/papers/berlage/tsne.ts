// Exact t-SNE (van der Maaten and Hinton 2008), which suits the few hundred points that a page can play.
import type { Random } from '../../core/random.ts';
import { sum } from '../../core/statistics.ts';

const PERPLEXITY = 20;
const STEPS = 600;
const RATE = 50;
/** At first neighbours pull harder, so that clusters form while there is room for them to move. */
const EARLY = { steps: 150, exaggeration: 12, momentum: 0.5 };
const MOMENTUM = 0.8;

/** Each other point's probability of being this one's neighbour, from a Gaussian whose width gives the perplexity. */
function neighbourProbabilities(vectors: readonly Float32Array[], own: number): number[] {
  const squares = vectors.map((other, index) =>
    index === own
      ? Number.POSITIVE_INFINITY
      : sum(other.map((value, at) => (value - vectors[own]![at]!) ** 2)),
  );
  const nearest = Math.min(...squares);
  const wanted = Math.log(Math.min(PERPLEXITY, vectors.length / 3));
  let probabilities: number[] = [];
  for (let logPrecision = 0, step = 16; step > 1e-3; step /= 2) {
    const weights = squares.map((square) => Math.exp((nearest - square) * Math.exp(logPrecision)));
    const total = sum(weights);
    probabilities = weights.map((weight) => weight / total);
    const entropy = -sum(
      probabilities.map((probability) => probability && probability * Math.log(probability)),
    );
    logPrecision += entropy > wanted ? step : -step;
  }
  return probabilities;
}

/** Places vectors on a plane, so that those that are near each other stay so. */
export function tsne(vectors: readonly Float32Array[], random: Random): [x: number, y: number][] {
  const count = vectors.length;
  if (count < 2) return vectors.map(() => [0, 0]);
  const probabilities = vectors.map((_, own) => neighbourProbabilities(vectors, own));
  const places = Float64Array.from({ length: 2 * count }, () => 1e-4 * (random.uniform() - 0.5));
  const speeds = new Float64Array(2 * count);
  for (let step = 0; step < STEPS; step++) {
    const [pulls, pushes] = [new Float64Array(2 * count), new Float64Array(2 * count)];
    let total = 0;
    for (let one = 0; one < count; one++) {
      for (let other = 0; other < count; other++) {
        if (other === one) continue;
        const across = places[2 * one]! - places[2 * other]!;
        const down = places[2 * one + 1]! - places[2 * other + 1]!;
        const closeness = 1 / (1 + across * across + down * down);
        const pull = (closeness * (probabilities[one]![other]! + probabilities[other]![one]!)) / (2 * count);
        total += closeness;
        pulls[2 * one]! += pull * across;
        pulls[2 * one + 1]! += pull * down;
        pushes[2 * one]! += closeness * closeness * across;
        pushes[2 * one + 1]! += closeness * closeness * down;
      }
    }
    const { exaggeration, momentum } = step < EARLY.steps ? EARLY : { exaggeration: 1, momentum: MOMENTUM };
    for (let index = 0; index < places.length; index++) {
      speeds[index] =
        momentum * speeds[index]! - 4 * RATE * (exaggeration * pulls[index]! - pushes[index]! / total);
      places[index]! += speeds[index]!;
    }
  }
  return vectors.map((_, index) => [places[2 * index]!, places[2 * index + 1]!]);
}
