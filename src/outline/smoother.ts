import type { Sentence } from '../core/transcript.ts';

/** A sentence's weight grows with its length up to this many characters. */
const FULL_SENTENCE = 120;

type Sides = [ahead: Float32Array, behind: Float32Array];

/** Sums up a value of each sentence on both sides of some of them, with weights that fade by e every `seconds`. */
export class Smoother {
  readonly #sentences: readonly Sentence[];
  readonly #at: readonly number[];
  readonly #weights: Float32Array;
  readonly #fades = new Map<number, Float32Array>();

  /** `at` lists the sentences to report on. Each belongs to the side that is ahead of it. */
  constructor(sentences: readonly Sentence[], at: readonly number[]) {
    this.#sentences = sentences;
    this.#at = at;
    this.#weights = Float32Array.from(sentences, ({ text }) => Math.min(1, text.length / FULL_SENTENCE));
  }

  means(values: Float32Array, seconds: number): Sides {
    const weighted = values.map((value, index) => value * this.#weights[index]!);
    const add = (left: number, right: number): number => left + right;
    const totals = this.#sweep(this.#weights, seconds, add);
    return this.#sweep(weighted, seconds, add).map((side, which) =>
      side.map((value, point) => value / (totals[which]![point]! + 0.2)),
    ) as Sides;
  }

  peaks(values: Float32Array, seconds: number): Sides {
    return this.#sweep(values, seconds, Math.max);
  }

  #sweep(values: Float32Array, seconds: number, join: (left: number, right: number) => number): Sides {
    const fades = this.#fadesOver(seconds);
    const { length } = values;
    const [ahead, behind] = [new Float32Array(length + 1), new Float32Array(length + 1)];
    for (let index = 0, back = length - 1; index < length; index++, back--) {
      behind[index + 1] = join(values[index]!, behind[index]! * fades[index]!);
      ahead[back] = join(values[back]!, ahead[back + 1]! * fades[back]!);
    }
    const atPoints = (side: Float32Array): Float32Array =>
      new Float32Array(this.#at.length).map((_, point) => side[this.#at[point]!]!);
    return [atPoints(ahead), atPoints(behind)];
  }

  /** What is left of a value after each sentence. */
  #fadesOver(seconds: number): Float32Array {
    const fades =
      this.#fades.get(seconds) ??
      Float32Array.from(this.#sentences, ({ start, end }, index) =>
        Math.exp((start - (this.#sentences[index + 1]?.start ?? end)) / seconds),
      );
    this.#fades.set(seconds, fades);
    return fades;
  }
}
