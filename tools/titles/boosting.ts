import { Random } from '../../src/core/random.ts';
import { sigmoid } from '../../src/core/statistics.ts';
import type { Features, Forest, Tree } from '../../src/titles/trees.ts';

export interface BoostingOptions {
  trees: number;
  depth: number;
  learningRate: number;
  /** Shrinks leaves that rest on little evidence. */
  smoothing: number;
}

const BINS = 64;
/** The share of rows, and of features, that each tree sees. */
const SAMPLED = 0.6;

/** Labelled rows, kept by column so that millions of them stay small. */
export class Table {
  readonly columns = new Map<string, number[]>();
  /** From 0 to 1. */
  readonly targets: number[] = [];
  /** Logits that the trees start from, so that they learn only what differs from them. */
  readonly offsets: number[] = [];

  add(features: Features, target: number, offset = 0): void {
    for (const name in features) {
      if (!this.columns.has(name)) this.columns.set(name, []);
      this.columns.get(name)!.push(features[name]!);
    }
    this.targets.push(target);
    this.offsets.push(offset);
  }
}

interface BinnedColumn {
  /** Each bin's largest value; the last bin has no limit. */
  limits: number[];
  bins: Uint8Array;
}

function rounded(value: number): number {
  return Number(value.toPrecision(4));
}

function binColumn(values: number[]): BinnedColumn {
  const sorted = Float32Array.from(values).sort();
  // The bins crowd towards the top, where the few good rows lie.
  const share = (bin: number): number => 1 - (1 - bin / BINS) ** 2;
  const limits = [
    ...new Set(
      Array.from({ length: BINS - 1 }, (_, bin) => rounded(sorted[Math.floor(share(bin) * sorted.length)]!)),
    ),
  ];
  const bins = new Uint8Array(values.length);
  values.forEach((value, row) => {
    let bin = 0;
    while (bin < limits.length && value > limits[bin]!) bin++;
    bins[row] = bin;
  });
  return { limits, bins };
}

/** Fits one tree at a time to the slope and curvature of the cross-entropy. */
class Booster {
  readonly #table: Table;
  readonly #options: BoostingOptions;
  readonly #columns: BinnedColumn[];
  readonly #logits: Float64Array;
  readonly #slopes: Float32Array;
  readonly #curvatures: Float32Array;
  readonly #random = new Random(1);

  constructor(table: Table, options: BoostingOptions) {
    this.#table = table;
    this.#options = options;
    this.#columns = [...table.columns.values()].map(binColumn);
    this.#logits = Float64Array.from(table.offsets);
    this.#slopes = new Float32Array(table.targets.length);
    this.#curvatures = new Float32Array(table.targets.length);
  }

  nextTree(): Tree {
    const sampled: number[] = [];
    this.#table.targets.forEach((target, row) => {
      if (this.#random.uniform() > SAMPLED) return;
      const predicted = sigmoid(this.#logits[row]!);
      this.#slopes[row] = target - predicted;
      this.#curvatures[row] = predicted * (1 - predicted);
      sampled.push(row);
    });
    const features = this.#random.shuffled([...this.#columns.keys()]);
    features.length = Math.ceil(features.length * SAMPLED);
    const root = this.#grow(Int32Array.from(sampled), features, this.#options.depth);
    for (let row = 0; row < this.#logits.length; row++) {
      let tree = root;
      while (typeof tree !== 'number')
        tree = this.#columns[tree[0]]!.bins[row]! <= tree[1] ? tree[2] : tree[3];
      this.#logits[row]! += tree;
    }
    return this.#withLimits(root);
  }

  /** Its thresholds are numbers of bins. */
  #grow(rows: Int32Array, features: number[], depth: number): Tree {
    const { smoothing, learningRate } = this.#options;
    const slopes = new Float32Array(rows.length);
    const curvatures = new Float32Array(rows.length);
    let slope = 0;
    let curvature = 0;
    for (let place = 0; place < rows.length; place++) {
      slopes[place] = this.#slopes[rows[place]!]!;
      curvatures[place] = this.#curvatures[rows[place]!]!;
      slope += slopes[place]!;
      curvature += curvatures[place]!;
    }

    const fit = (sum: number, weight: number): number => (sum * sum) / (weight + smoothing);
    let best = { fit: fit(slope, curvature) + 1e-6, feature: -1, bin: 0 };
    for (const feature of depth > 0 ? features : []) {
      const sums = histogram(this.#columns[feature]!.bins, rows, slopes, curvatures);
      let lowSlope = 0;
      let lowCurvature = 0;
      for (let bin = 0; bin < this.#columns[feature]!.limits.length; bin++) {
        lowSlope += sums[2 * bin]!;
        lowCurvature += sums[2 * bin + 1]!;
        const both = fit(lowSlope, lowCurvature) + fit(slope - lowSlope, curvature - lowCurvature);
        if (both > best.fit) best = { fit: both, feature, bin };
      }
    }
    if (best.feature < 0) return rounded((learningRate * slope) / (curvature + smoothing));

    const { bins } = this.#columns[best.feature]!;
    const low = rows.filter((row) => bins[row]! <= best.bin);
    const high = rows.filter((row) => bins[row]! > best.bin);
    return [
      best.feature,
      best.bin,
      this.#grow(low, features, depth - 1),
      this.#grow(high, features, depth - 1),
    ];
  }

  #withLimits(tree: Tree): Tree {
    if (typeof tree === 'number') return tree;
    const [feature, bin, low, high] = tree;
    return [feature, this.#columns[feature]!.limits[bin]!, this.#withLimits(low), this.#withLimits(high)];
  }
}

/** The sums of slopes and of curvatures in each bin, interleaved. */
function histogram(
  bins: Uint8Array,
  rows: Int32Array,
  slopes: Float32Array,
  curvatures: Float32Array,
): Float64Array {
  const sums = new Float64Array(2 * BINS);
  for (let place = 0; place < rows.length; place++) {
    const at = 2 * bins[rows[place]!]!;
    sums[at]! += slopes[place]!;
    sums[at + 1]! += curvatures[place]!;
  }
  return sums;
}

export function fitForest(table: Table, options: BoostingOptions): Forest {
  const booster = new Booster(table, options);
  const trees = Array.from({ length: options.trees }, () => booster.nextTree());
  return { features: [...table.columns.keys()], trees };
}
