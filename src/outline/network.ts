// One hidden layer scores every item at every point:
//   hidden = relu(point · points + item · own + pair · pairs + bias)    [hidden]
//   start, body = output · hidden
import { fileURLToPath } from 'node:url';
import { readSafetensors } from '../nn/safetensors.ts';
import { row, type Tensor, zeros } from '../nn/tensor.ts';
import type { Features } from './features.ts';

export const OUTLINE_MODEL_PATH = fileURLToPath(new URL('../../models/outline.safetensors', import.meta.url));

/** `point`, `item` and `pair` are [hidden, features], `bias` is [hidden], and `output` is [2, hidden]. */
export type Network = Record<'point' | 'item' | 'pair' | 'bias' | 'output', Tensor>;

/** The model file: the network, and the weights that say whether an outline belongs to an episode. */
export type OutlineModel = Network & { belonging: Tensor };

/** An item's scores at each point. */
export interface Scores {
  /** [points, hidden], which training needs. */
  hidden: Tensor;
  /** [points, 2]: the log weight of starting there, and of running on from there for a unit of time. */
  outputs: Tensor;
}

export async function readOutlineModel(): Promise<OutlineModel> {
  return Object.fromEntries((await readSafetensors(OUTLINE_MODEL_PATH)).weights) as OutlineModel;
}

/** `inputs · weightsᵀ`: [rows, features] and [units, features] give [rows, units]. */
function project({ data: inputs }: Tensor, { data: weights, dims }: Tensor): Tensor {
  const [units, width] = dims as [number, number];
  const result = zeros([inputs.length / width, units]);
  const { data } = result;
  for (let from = 0, to = 0; from < inputs.length; from += width) {
    for (let weight = 0; weight < weights.length; to++) {
      let total = 0;
      for (let feature = 0; feature < width; feature++) total += inputs[from + feature]! * weights[weight++]!;
      data[to] = total;
    }
  }
  return result;
}

/** The scores of each item, and last those of a gap. */
export function scoreItems(network: Network, { points, items, gap }: Features): Scores[] {
  const ofPoints = project(points, network.point).data;
  return [...items, gap].map(({ own, pairs }) => {
    const ofItem = row(project(own, network.item), 0).map((value, unit) => value + network.bias.data[unit]!);
    const hidden = project(pairs, network.pair);
    const { data } = hidden;
    for (let index = 0; index < data.length; index++) {
      data[index] = Math.max(0, data[index]! + ofPoints[index]! + ofItem[index % ofItem.length]!);
    }
    return { hidden, outputs: project(hidden, network.output) };
  });
}
