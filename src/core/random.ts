import { firstAtLeast } from './search.ts';

/** Seeded random numbers (mulberry32), so that training and statistics repeat exactly. */
export class Random {
  #state: number;

  /** Several seeds name one stream, such as a run's seed and a step's number. */
  constructor(...seeds: number[]) {
    this.#state = 0;
    for (const seed of seeds) {
      this.#state ^= seed;
      this.#state = this.uniform() * 2 ** 32;
    }
  }

  /** From 0 up to, and not including, 1. */
  uniform(): number {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 15), this.#state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  /** A whole number from 0 up to, and not including, `bound`. */
  below(bound: number): number {
    return Math.floor(this.uniform() * bound);
  }

  /** An index, drawn in proportion to weights that are given as their `runningTotals`. */
  weighted(totals: readonly number[]): number {
    return firstAtLeast(totals, (1 - this.uniform()) * totals.at(-1)!) - 1;
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [result[last], result[other]] = [result[other]!, result[last]!];
    }
    return result;
  }
}
