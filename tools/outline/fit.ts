// Fits the outline's network by maximum likelihood, on makers' titles that are spoilt as real outlines are.
import { Random } from '../../src/core/random.ts';
import { addScaled, floats, row, type Tensor, zeros } from '../../src/nn/tensor.ts';
import type { Features } from '../../src/outline/features.ts';
import type { Grid } from '../../src/outline/grid.ts';
import { Lattice } from '../../src/outline/lattice.ts';
import { type Network, scoreItems } from '../../src/outline/network.ts';
import { drawExample, type Example, type TrainingEpisode } from './examples.ts';

const HIDDEN = 20;
const PEAK_RATE = 0.012;
const WEIGHT_DECAY = 0.03;
/** Smaller errors are left out of the gradient, which spares most of the work. */
const LEAST_ERROR = 2e-3;

/** `weights += errorsᵀ · inputs`, for one row of each. */
function addOuter(weights: Tensor, errors: Float32Array, inputs: Float32Array): void {
  errors.forEach((error, unit) => void (error && addScaled(row(weights, unit), inputs, error)));
}

const zerosLike = (network: Network): Network =>
  Object.fromEntries(Object.entries(network).map(([name, { dims }]) => [name, zeros(dims)])) as Network;

/** Of the negative log likelihood. At each output, it is the expected count less the true one. */
function gradientOf(network: Network, { features, truth }: Example, { times }: Grid): Network {
  const scores = scoreItems(network, features);
  const lattice = new Lattice(times, features.items.length);
  const potentials = scores.slice(0, -1).map(({ outputs }) => lattice.potentials(outputs));
  const gradient = zerosLike(network);
  const [ofStart, ofBody] = [row(network.output, 0), row(network.output, 1)];
  const ofPoints = zeros([lattice.steps.length, HIDDEN]);
  lattice
    .marginals(potentials, lattice.gapPotentials(scores.at(-1)!.outputs))
    .forEach(({ starts, ends }, index) => {
      const { own, pairs } = features.items[index] ?? features.gap;
      for (const [start, end] of truth[index]!) {
        starts[start]!--;
        ends[end]!--;
      }
      const ofItem = new Float32Array(HIDDEN);
      let inside = 0;
      lattice.steps.forEach((step, point) => {
        inside += starts[point]! - ends[point]!;
        const [start, body] = [starts[point]!, index < potentials.length ? inside * step : 0];
        if (Math.abs(start) + Math.abs(body) < LEAST_ERROR) return;
        const hidden = row(scores[index]!.hidden, point);
        addOuter(gradient.output, Float32Array.of(start, body), hidden);
        const errors = hidden.map((value, unit) =>
          value > 0 ? start * ofStart[unit]! + body * ofBody[unit]! : 0,
        );
        addOuter(gradient.pair, errors, row(pairs, point));
        addScaled(row(ofPoints, point), errors, 1);
        addScaled(ofItem, errors, 1);
      });
      addOuter(gradient.item, ofItem, own.data);
      addScaled(gradient.bias.data, ofItem, 1);
    });
  for (const point of lattice.steps.keys())
    addOuter(gradient.point, row(ofPoints, point), row(features.points, point));
  return gradient;
}

function initialNetwork({ points, gap }: Features, random: Random): Network {
  const drawn = (rows: number, columns: number, scale: number): Tensor =>
    floats(
      Array.from({ length: rows * columns }, () => scale * (2 * random.uniform() - 1)),
      [rows, columns],
    );
  return {
    point: drawn(HIDDEN, points.dims[1]!, 0.25),
    item: drawn(HIDDEN, gap.own.data.length, 0.25),
    pair: drawn(HIDDEN, gap.pairs.dims[1]!, 0.25),
    bias: floats(new Float32Array(HIDDEN).fill(0.3)),
    output: drawn(2, HIDDEN, 0.03),
  };
}

/** AdamW, an episode at a time. Each gradient has unit length, so that a mislabelled episode does little harm. */
export function fitNetwork(episodes: readonly TrainingEpisode[], epochs: number, seed = 1): Network {
  const random = new Random(seed);
  const network = initialNetwork(drawExample(episodes[0]!, random).features, random);
  const [momenta, squares] = [zerosLike(network), zerosLike(network)];
  const queue = Array.from({ length: epochs }, () => random.shuffled(episodes)).flat();
  queue.forEach((episode, step) => {
    const gradient = gradientOf(network, drawExample(episode, random), episode.matcher.grid);
    const norm = Math.hypot(...Object.values(gradient).flatMap(({ data }) => [...data]));
    const scale = 1 / Math.max(norm, 30);
    const rate = PEAK_RATE * (1 - step / queue.length);
    for (const name of Object.keys(network) as (keyof Network)[]) {
      const [weights, momentum, square] = [network[name].data, momenta[name].data, squares[name].data];
      gradient[name].data.forEach((value, index) => {
        momentum[index]! += 0.1 * (scale * value - momentum[index]!);
        square[index]! += Math.max(0.01, 1 / (step + 1)) * ((scale * value) ** 2 - square[index]!);
        weights[index]! -=
          rate * (momentum[index]! / (Math.sqrt(square[index]!) + 1e-6) + WEIGHT_DECAY * weights[index]!);
      });
    }
  });
  return network;
}
