import type { Sentence } from '../core/transcript.ts';

/** A sentence's weight grows with its length up to this many characters. */
const FULL_SENTENCE = 120;

export type Sides = [ahead: Float32Array, behind: Float32Array];

/** What one time scale needs, whatever the values. */
interface Scale {
  /** What is left of a value after each sentence. */
  fades: Float32Array;
  /** The weight of the sentences on each side. */
  totals: Sides;
}

/** Sums up a value of each sentence on both sides of some of them, with weights that fade by e every `seconds`. */
export class Smoother {
  readonly #sentences: readonly Sentence[];
  readonly #at: readonly number[];
  readonly #weights: Float32Array;
  readonly #scales = new Map<number, Scale>();

  /** `at` lists the sentences to report on. Each belongs to the side that is ahead of it. */
  constructor(sentences: readonly Sentence[], at: readonly number[]) {
    this.#sentences = sentences;
    this.#at = at;
    this.#weights = Float32Array.from(sentences, ({ text }) => Math.min(1, text.length / FULL_SENTENCE));
  }

  /** They shrink towards 0 where little is said. */
  means(values: Float32Array, seconds: number): Sides {
    const { fades, totals } = this.#scaleOf(seconds);
    const sums = this.#sweep(values, fades, 'sum');
    for (const [which, side] of sums.entries()) {
      for (let point = 0; point < side.length; point++) side[point]! /= totals[which]![point]! + 0.2;
    }
    return sums;
  }

  peaks(values: Float32Array, seconds: number): Sides {
    return this.#sweep(values, this.#scaleOf(seconds).fades, 'peak');
  }

  #sweep(values: Float32Array, fades: Float32Array, kind: 'sum' | 'peak'): Sides {
    const { length } = values;
    const [weights, at, isSum] = [this.#weights, this.#at, kind === 'sum'];
    const [ahead, behind] = [new Float32Array(length + 1), new Float32Array(length + 1)];
    for (let index = 0, back = length - 1; index < length; index++, back--) {
      const past = behind[index]! * fades[index]!;
      const future = ahead[back + 1]! * fades[back]!;
      behind[index + 1] = isSum ? past + values[index]! * weights[index]! : Math.max(past, values[index]!);
      ahead[back] = isSum ? future + values[back]! * weights[back]! : Math.max(future, values[back]!);
    }
    const sides: Sides = [new Float32Array(at.length), new Float32Array(at.length)];
    for (let point = 0; point < at.length; point++) {
      sides[0][point] = ahead[at[point]!]!;
      sides[1][point] = behind[at[point]!]!;
    }
    return sides;
  }

  #scaleOf(seconds: number): Scale {
    const known = this.#scales.get(seconds);
    if (known) return known;
    const fades = Float32Array.from(this.#sentences, ({ start, end }, index) =>
      Math.exp((start - (this.#sentences[index + 1]?.start ?? end)) / seconds),
    );
    const scale = { fades, totals: this.#sweep(new Float32Array(fades.length).fill(1), fades, 'sum') };
    this.#scales.set(seconds, scale);
    return scale;
  }
}
