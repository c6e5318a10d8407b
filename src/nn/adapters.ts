// Low-rank adapters (Hu et al. 2021): a pretrained layer learns `weight + up × down`, and only the two
// thin factors are trained and stored.
import type { Random } from '../core/random.ts';
import { addScaled, floats, row, type Weights, zeros } from './tensor.ts';

/** Adapters that change nothing yet, for the linear layers with these names. */
export function newAdapters(weights: Weights, layers: string[], rank: number, random: Random): Weights {
  const adapters: Weights = new Map();
  for (const layer of layers) {
    const [outputs, inputs] = weights.get(`${layer}.weight`)!.dims as [number, number];
    const draw = (): number => (2 * random.uniform() - 1) / Math.sqrt(inputs);
    adapters.set(`${layer}.down`, floats(Float32Array.from({ length: rank * inputs }, draw), [rank, inputs]));
    adapters.set(`${layer}.up`, zeros([outputs, rank]));
  }
  return adapters;
}

/** Folds each adapter into its layer's weight, so that it costs nothing to run. */
export function mergeAdapters(weights: Weights): Weights {
  const merged = new Map(weights);
  for (const [name, up] of weights) {
    if (!name.endsWith('.up')) continue;
    const layer = name.slice(0, -'.up'.length);
    const down = weights.get(`${layer}.down`)!;
    const { data, dims } = weights.get(`${layer}.weight`)!;
    const sum = floats(data.slice(), dims);
    for (let output = 0; output < dims[0]!; output++) {
      const target = row(sum, output);
      row(up, output).forEach((amount, factor) => {
        addScaled(target, row(down, factor), amount);
      });
    }
    merged.set(`${layer}.weight`, sum).delete(name);
    merged.delete(`${layer}.down`);
  }
  return merged;
}
