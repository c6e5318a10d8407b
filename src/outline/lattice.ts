// A semi-Markov conditional random field. A path cuts the episode at points of the grid, and gives each segment
// to the next item or to a gap. Any item may be skipped, with a weight of 1.
import { clamp } from '../core/statistics.ts';
import type { Tensor } from '../nn/tensor.ts';

/** No segment is longer than this many times the mean, which bounds the work whatever the number of items. */
const LONGEST = 12;
/** The spreads of the log of a segment's length, around the mean and around a planned length. */
const SPREAD = { usual: 0.85, planned: 0.25 };
/** The share of items whose planned length says nothing. */
const OFF_PLAN = 0.2;

/** Bounds on the network's outputs, which keep a path's weight within a float's range. */
const MOST = { start: 20, body: 6 };

/** A segment from point `j` to point `k` weighs `start[j] × body[j] × … × body[k - 1] × length[seconds]`. */
export interface Potentials {
  start: Float64Array;
  body: Float64Array;
  length: Float64Array;
}

/** The probabilities that a segment starts, and that it ends, at each point. */
export interface Marginals {
  starts: Float64Array;
  ends: Float64Array;
}

/** The density of a length whose log follows Student's t, in units of `unit` seconds. */
function lengthDensity(seconds: number, expected: number, spread: number, unit: number): number {
  const deviation = Math.log(seconds / expected) / spread + spread / 2;
  return (unit / seconds / spread) * (1 + deviation ** 2 / 8) ** -4.5;
}

export class Lattice {
  /** The weight of each point's stretch in a segment's body. */
  readonly steps: number[];
  readonly meanLength: number;
  readonly #seconds: Int32Array;
  /** The last point at which a segment from each point may end. */
  readonly #reach: Int32Array;
  readonly #usualLength: Float64Array;

  /** `times` are the grid's. */
  constructor(times: readonly number[], items: number) {
    const seconds = Int32Array.from(times, Math.round);
    this.meanLength = Math.max(times.at(-1)! / items, 10);
    // A long silence is no more evidence than a short one.
    this.steps = times
      .slice(1)
      .map((end, point) => Math.min(end - times[point]!, 60) / Math.sqrt(60 * this.meanLength));
    this.#seconds = seconds;
    let last = 0;
    this.#reach = seconds.slice(0, -1).map((start, point) => {
      while (last <= point || seconds[last + 1]! - start <= LONGEST * this.meanLength) last++;
      return last;
    });
    const longest = Math.max(...this.#reach.map((end, point) => seconds[end]! - seconds[point]!));
    this.#usualLength = new Float64Array(longest + 1).map((_, length) =>
      lengthDensity(length + 1, this.meanLength, SPREAD.usual, this.meanLength),
    );
  }

  /** `outputs` are the network's. `plans` are the lengths that the item may have been meant to have. */
  potentials({ data: outputs }: Tensor, plans: readonly number[] = []): Potentials {
    const planned = (length: number): number =>
      plans.reduce(
        (total, plan) => total + lengthDensity(length + 1, plan, SPREAD.planned, this.meanLength),
        0,
      );
    return {
      start: Float64Array.from(this.steps, (_, point) =>
        Math.exp(clamp(outputs[2 * point]!, -MOST.start, MOST.start)),
      ),
      body: Float64Array.from(this.steps, (step, point) =>
        Math.exp(step * Math.min(outputs[2 * point + 1]!, MOST.body)),
      ),
      length: plans.length
        ? this.#usualLength.map(
            (usual, length) => OFF_PLAN * usual + ((1 - OFF_PLAN) * planned(length)) / plans.length,
          )
        : this.#usualLength,
    };
  }

  /** A gap's body is the measure of the items' bodies, so it weighs 1. */
  gapPotentials(outputs: Tensor): Potentials {
    const potentials = this.potentials(outputs);
    return { ...potentials, body: potentials.body.fill(1) };
  }

  /** The log of the weight of all paths. */
  logPartition(items: readonly Potentials[], gap: Potentials): number {
    const { rows, scales } = this.#forward(items, gap);
    return scales.reduce((total, scale) => total + Math.log(scale), Math.log(rows.at(-1)!.all.at(-1)!));
  }

  /** Those of each item, and last those of the gaps. */
  marginals(items: readonly Potentials[], gap: Potentials): Marginals[] {
    const { rows, scales } = this.#forward(items, gap);
    const ofGaps = { starts: this.#zeros(), ends: this.#zeros() };
    const result = [ofGaps];
    // Scaled so that its product with the forward weight is a probability.
    let after = this.#zeros();
    after[after.length - 1] = 1 / rows.at(-1)!.all.at(-1)!;
    for (let done = items.length; ; done--) {
      const { all, byItem, byGap } = rows[done]!;
      for (let point = after.length - 2; point >= 0; point--) {
        const onward = this.#gather(gap, point, after);
        ofGaps.starts[point]! += all[point]! * onward;
        ofGaps.ends[point + 1]! += byGap[point + 1]! * after[point + 1]!;
        after[point]! += onward;
      }
      if (done === 0) return result.reverse();
      const next = after.map((weight) => weight / scales[done]!);
      const onward = next.map((_, point) => this.#gather(items[done - 1]!, point, next));
      result.push({
        starts: onward.map((weight, point) => weight * rows[done - 1]!.all[point]!),
        ends: byItem.map((weight, point) => weight * next[point]!),
      });
      after = next.map((weight, point) => weight + onward[point]!);
    }
  }

  /** Row `i` weighs the paths that have dealt with `i` items and reach each point. Each row is divided by a scale. */
  #forward(items: readonly Potentials[], gap: Potentials) {
    const rows: Record<'all' | 'byItem' | 'byGap', Float64Array>[] = [];
    const scales: number[] = [];
    let before = this.#zeros();
    before[0] = 1;
    for (const item of [undefined, ...items]) {
      const [byItem, byGap] = [this.#zeros(), this.#zeros()];
      if (item) before.forEach((weight, point) => void this.#spread(item, point, weight, byItem));
      const all = before.map((weight, point) => weight + byItem[point]!);
      const scale = Math.max(...all);
      for (let point = 0; point < all.length; point++) {
        all[point] = all[point]! / scale + byGap[point]!;
        this.#spread(gap, point, all[point]!, byGap);
      }
      rows.push({ all, byItem, byGap });
      scales.push(scale);
      before = all;
    }
    return { rows, scales };
  }

  /** Adds the segments that start at `from` to the weights of their ends. */
  #spread({ start, body, length }: Potentials, from: number, arriving: number, ends: Float64Array): void {
    if (from === start.length) return;
    const seconds = this.#seconds;
    const first = seconds[from]!;
    let weight = arriving * start[from]!;
    for (let end = from + 1, last = this.#reach[from]!; end <= last; end++) {
      weight *= body[end - 1]!;
      ends[end]! += weight * length[seconds[end]! - first]!;
    }
  }

  /** The weight of the segments that start at `from`, each times that of its end. */
  #gather({ start, body, length }: Potentials, from: number, ends: Float64Array): number {
    if (from === start.length) return 0;
    const seconds = this.#seconds;
    const first = seconds[from]!;
    let weight = start[from]!;
    let total = 0;
    for (let end = from + 1, last = this.#reach[from]!; end <= last; end++) {
      weight *= body[end - 1]!;
      total += weight * length[seconds[end]! - first]! * ends[end]!;
    }
    return total;
  }

  #zeros(): Float64Array {
    return new Float64Array(this.#seconds.length);
  }
}
