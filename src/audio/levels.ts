import { addScaled, dot } from '../nn/tensor.ts';

/** The mean power of some samples, in decibels from full scale. Silence is −100. */
export function levelOf(samples: Float32Array): number {
  return 10 * Math.log10(dot(samples, samples) / (samples.length || 1) + 1e-10);
}

/** What multiplies samples to raise them by `decibels`. */
export function gainFor(decibels: number): number {
  return 10 ** (decibels / 20);
}

/** A copy of the samples whose mean power is `level` decibels. */
export function atLevel(samples: Float32Array, level: number): Float32Array {
  const gain = gainFor(level - levelOf(samples));
  const result = new Float32Array(samples.length);
  addScaled(result, samples, gain);
  return result;
}

/** Views of `length` samples each, of which the last may be shorter. */
export function framesOf(samples: Float32Array, length: number): Float32Array[] {
  return Array.from({ length: Math.ceil(samples.length / length) }, (_, index) =>
    samples.subarray(index * length, (index + 1) * length),
  );
}
