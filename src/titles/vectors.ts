import { dot } from '../nn/tensor.ts';

/** The weighted sum of vectors, scaled to unit length. All zeros if they cancel out, or there are none. */
export function blend(width: number, parts: readonly [vector: Float32Array, weight: number][]): Float32Array {
  const total = new Float32Array(width);
  for (const [vector, weight] of parts) {
    for (let index = 0; index < width; index++) total[index]! += weight * vector[index]!;
  }
  const length = Math.sqrt(dot(total, total));
  for (let index = 0; length > 1e-6 && index < width; index++) total[index]! /= length;
  return total;
}
