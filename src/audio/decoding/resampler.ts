/** Zero crossings of the sinc on each side. Six is what torchaudio gives speech models. */
const ZERO_CROSSINGS = 6;
const MAX_PHASES = 1024;

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

/** A Hann-windowed sinc of `taps` weights for each of `phases` positions between two input samples. */
function filterBank(phases: number, taps: number, cutoff: number): Float64Array {
  const bank = new Float32Array(phases * taps);
  for (let phase = 0; phase < phases; phase++) {
    for (let tap = 0; tap < taps; tap++) {
      const angle = Math.PI * cutoff * (tap - (taps / 2 - 1) - phase / phases);
      if (Math.abs(angle) >= Math.PI * ZERO_CROSSINGS) continue;
      const window = Math.cos(angle / ZERO_CROSSINGS / 2) ** 2;
      bank[phase * taps + tap] = cutoff * window * (angle === 0 ? 1 : Math.sin(angle) / angle);
    }
  }
  return Float64Array.from(bank);
}

/** Changes a stream's sample rate, with no delay and no drift. */
export class Resampler {
  readonly from: number;
  readonly #to: number;
  readonly #taps: number;
  /** The outputs after which their places between the inputs repeat. */
  readonly #period: number;
  readonly #phases: number;
  readonly #bank: Float64Array;
  #held: Float64Array;
  /** Where the next output's filter begins in `#held`, in units of 1 ÷ `#to` samples. */
  #position = 0;

  constructor(from: number, to: number) {
    this.from = from;
    this.#to = to;
    const cutoff = 0.99 * Math.min(1, to / from);
    this.#taps = 2 * Math.ceil(ZERO_CROSSINGS / cutoff);
    this.#period = to / greatestCommonDivisor(from, to);
    this.#phases = Math.min(MAX_PHASES, this.#period);
    this.#bank = filterBank(this.#phases, this.#taps, cutoff);
    this.#held = new Float64Array(this.#taps / 2 - 1);
  }

  push(samples: Float32Array): Float32Array {
    // Destructuring, here or in the loop, makes this a third slower.
    const from = this.from;
    const to = this.#to;
    const taps = this.#taps;
    const phases = this.#phases;
    const bank = this.#bank;
    if (from === to) return samples;
    const length = this.#held.length + samples.length;
    const count = Math.max(0, Math.ceil(((length - taps + 1) * to - this.#position) / from));
    // Outputs that are whole periods apart have the same weights, so four lanes of them share each load.
    const lane = this.#period * Math.ceil(count / 4 / this.#period);
    const stride = ((lane * from) / to) | 0;
    // Doubles spare the loop a conversion for each product.
    const input = new Float64Array(Math.max(length, 4 * stride + taps));
    input.set(this.#held);
    input.set(samples, this.#held.length);

    const output = new Float32Array(4 * lane);
    let first = 0;
    let fraction = this.#position;
    for (let index = 0; index < Math.min(lane, count); index++) {
      const weights = (((fraction * phases) / to) | 0) * taps;
      let a = 0;
      let b = 0;
      let c = 0;
      let d = 0;
      for (let tap = 0, at = first; tap < taps; tap++, at++) {
        const weight = bank[weights + tap]!;
        a += weight * input[at]!;
        b += weight * input[at + stride]!;
        c += weight * input[at + 2 * stride]!;
        d += weight * input[at + 3 * stride]!;
      }
      output[index] = a;
      output[index + lane] = b;
      output[index + 2 * lane] = c;
      output[index + 3 * lane] = d;
      for (fraction += from; fraction >= to; fraction -= to) first++;
    }
    const next = this.#position + count * from;
    this.#held = input.slice(Math.floor(next / to), length);
    this.#position = next % to;
    return output.subarray(0, count);
  }

  /** The last few samples, whose filters reach past the stream's end. */
  flush(): Float32Array {
    return this.push(new Float32Array(this.from === this.#to ? 0 : this.#taps / 2));
  }
}
