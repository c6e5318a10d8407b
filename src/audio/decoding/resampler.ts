/** Zero crossings of the sinc on each side. Six is what torchaudio gives speech models. */
const ZERO_CROSSINGS = 6;
const MAX_PHASES = 1024;

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

/** A Hann-windowed sinc of `taps` weights for each of `phases` positions between two input samples. */
function filterBank(phases: number, taps: number, cutoff: number): Float32Array {
  const bank = new Float32Array(phases * taps);
  for (let phase = 0; phase < phases; phase++) {
    for (let tap = 0; tap < taps; tap++) {
      const angle = Math.PI * cutoff * (tap - (taps / 2 - 1) - phase / phases);
      if (Math.abs(angle) >= Math.PI * ZERO_CROSSINGS) continue;
      const window = Math.cos(angle / ZERO_CROSSINGS / 2) ** 2;
      bank[phase * taps + tap] = cutoff * window * (angle === 0 ? 1 : Math.sin(angle) / angle);
    }
  }
  return bank;
}

/** Changes a stream's sample rate, with no delay and no drift. */
export class Resampler {
  readonly from: number;
  readonly #to: number;
  readonly #taps: number;
  readonly #phases: number;
  readonly #bank: Float32Array;
  #held: Float32Array;
  /** Where the next output's filter begins in `#held`, in units of 1 ÷ `#to` samples. */
  #position = 0;

  constructor(from: number, to: number) {
    this.from = from;
    this.#to = to;
    const cutoff = 0.99 * Math.min(1, to / from);
    this.#taps = 4 * Math.ceil(ZERO_CROSSINGS / cutoff / 2);
    this.#phases = Math.min(MAX_PHASES, to / greatestCommonDivisor(from, to));
    this.#bank = filterBank(this.#phases, this.#taps, cutoff);
    this.#held = new Float32Array(this.#taps / 2 - 1);
  }

  push(samples: Float32Array): Float32Array {
    // Destructuring, here or in the loop, makes this a third slower.
    const from = this.from;
    const to = this.#to;
    const taps = this.#taps;
    const phases = this.#phases;
    const bank = this.#bank;
    if (from === to) return samples;
    const input = new Float32Array(this.#held.length + samples.length);
    input.set(this.#held);
    input.set(samples, this.#held.length);

    const output = new Float32Array(
      Math.max(0, Math.ceil(((input.length - taps + 1) * to - this.#position) / from)),
    );
    let first = 0;
    let fraction = this.#position;
    for (let index = 0; index < output.length; index++) {
      const weights = (((fraction * phases) / to) | 0) * taps;
      // Four sums, so that each addition needn't wait for the one before.
      let a = 0;
      let b = 0;
      let c = 0;
      let d = 0;
      for (let tap = 0; tap < taps; tap += 4) {
        a += input[first + tap]! * bank[weights + tap]!;
        b += input[first + tap + 1]! * bank[weights + tap + 1]!;
        c += input[first + tap + 2]! * bank[weights + tap + 2]!;
        d += input[first + tap + 3]! * bank[weights + tap + 3]!;
      }
      output[index] = a + b + c + d;
      for (fraction += from; fraction >= to; fraction -= to) first++;
    }
    this.#held = input.slice(first);
    this.#position = fraction;
    return output;
  }

  /** The last few samples, whose filters reach past the stream's end. */
  flush(): Float32Array {
    return this.push(new Float32Array(this.from === this.#to ? 0 : this.#taps / 2));
  }
}
