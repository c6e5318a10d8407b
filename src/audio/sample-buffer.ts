import { sum } from '../core/statistics.ts';
import { SAMPLE_RATE } from './decoding/thread.ts';

export function joinSamples(parts: readonly Float32Array[]): Float32Array {
  const joined = new Float32Array(sum(parts.map(({ length }) => length)));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

/** The part of a recording that is still needed. */
export class SampleBuffer {
  readonly #blocks: { first: number; samples: Float32Array }[] = [];
  #length = 0;

  append(samples: Float32Array): void {
    this.#blocks.push({ first: this.#length, samples });
    this.#length += samples.length;
  }

  forgetBefore(time: number): void {
    while ((this.#blocks[1]?.first ?? Infinity) < time * SAMPLE_RATE) this.#blocks.shift();
  }

  copy(from: number, to: number): Float32Array {
    const start = Math.round(from * SAMPLE_RATE);
    const end = Math.min(Math.round(to * SAMPLE_RATE), this.#length);
    const copy = new Float32Array(end - start);
    for (const { first, samples } of this.#blocks) {
      if (first >= end || first + samples.length <= start) continue;
      copy.set(samples.subarray(Math.max(start - first, 0), end - first), Math.max(first - start, 0));
    }
    return copy;
  }
}
