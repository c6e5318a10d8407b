// What the tagger is told about each sentence, besides its vector.
import type { Span } from '../core/time.ts';
import type { Sentence } from '../core/transcript.ts';
import { addScaled, dot, row, type Tensor, zeros } from '../nn/tensor.ts';
import { CUE_NAMES, countCues } from './cues.ts';
import { findBrands, squeeze } from './sponsors.ts';

/** What can be known of a sentence alone. Training splices these, and so reads each sentence once. */
export interface Reading {
  vector: Float32Array;
  seconds: number;
  cues: number[];
  brands: string[];
  squeezed: string;
}

/** In sentences: the passage that one belongs to, and the talk around that passage. */
const NEAR = 4;
const FAR = { from: 12, to: 48 };
/** How many sentences away a brand's name still points to its advert. */
const BRAND_REACH = 30;
/** Seconds over which nearness to the episode's start or end fades. */
const EDGE_SCALES = [30, 180];
/** "Yeah." says little about a passage's meaning, and a sentence this many seconds long counts in full. */
const FULL_SECONDS = 6;

export const FEATURE_COUNT = CUE_NAMES.length + 2 * EDGE_SCALES.length + 10;

export function readSentence({ text, start, end }: Sentence, vector: Float32Array): Reading {
  return {
    vector,
    seconds: end - start,
    cues: countCues(text),
    brands: findBrands(text),
    squeezed: squeeze(text),
  };
}

/** The meaning of the sentences at a fixed offset from one that moves through the episode. */
class SlidingWindow {
  readonly sum: Float32Array;
  length = 0;
  readonly #readings: readonly Reading[];
  #first = 0;
  #end = 0;

  constructor(readings: readonly Reading[]) {
    this.#readings = readings;
    this.sum = new Float32Array(readings[0]!.vector.length);
  }

  moveTo(first: number, end: number): void {
    while (this.#end < Math.min(end, this.#readings.length)) this.#add(this.#end++, 1);
    while (this.#first < Math.min(first, this.#end)) this.#add(this.#first++, -1);
    this.length = Math.sqrt(dot(this.sum, this.sum));
  }

  /** The cosine, or 0 where either has nothing in it. */
  likeness(other: Float32Array | SlidingWindow): number {
    const [vector, length] = other instanceof SlidingWindow ? [other.sum, other.length] : [other, 1];
    return Math.min(length, this.length) < 1e-2 ? 0 : dot(this.sum, vector) / (length * this.length);
  }

  #add(index: number, sign: number): void {
    const { vector, seconds } = this.#readings[index]!;
    addScaled(this.sum, vector, sign * Math.min(1, 0.1 + seconds / FULL_SECONDS));
  }
}

/** For each sentence, whether it names a firm that another one nearby thanks or gives the address of. */
function namesBrand(readings: readonly Reading[]): Uint8Array {
  const names = new Uint8Array(readings.length);
  readings.forEach(({ brands }, source) => {
    if (brands.length === 0) return;
    const end = Math.min(readings.length, source + BRAND_REACH);
    for (let index = Math.max(0, source - BRAND_REACH); index < end; index++) {
      if (index !== source && brands.some((brand) => readings[index]!.squeezed.includes(brand)))
        names[index] = 1;
    }
  });
  return names;
}

/** [sentences, FEATURE_COUNT], each about 1 in size. `margins` are the episode's seconds before and after these. */
export function describe(readings: readonly Reading[], margins = { before: 0, after: 0 }): Tensor {
  const features = zeros([readings.length, FEATURE_COUNT]);
  const window = (): SlidingWindow => new SlidingWindow(readings);
  const [earlier, before, around, after, later] = [window(), window(), window(), window(), window()];
  const brands = namesBrand(readings);
  const spoken: Span = { start: -margins.before, end: margins.after };
  for (const { seconds } of readings) spoken.end += seconds;

  let time = 0;
  readings.forEach(({ vector, seconds, cues }, index) => {
    earlier.moveTo(index - FAR.to, index - FAR.from);
    before.moveTo(index - NEAR, index);
    around.moveTo(index - NEAR / 2, index + 1 + NEAR / 2);
    after.moveTo(index + 1, index + 1 + NEAR);
    later.moveTo(index + FAR.from, index + FAR.to);
    const likenesses = [
      ...[before, after, earlier, later].map((other) => other.likeness(vector)),
      ...[earlier, later].map((other) => other.likeness(around)),
      before.likeness(after),
      earlier.likeness(later),
    ];
    const toEdges = [time - spoken.start, spoken.end - time - seconds];
    row(features, index).set([
      ...cues.map((count) => 2 * Math.log1p(count)),
      ...toEdges.flatMap((distance) => EDGE_SCALES.map((scale) => 2 * Math.exp(-distance / scale))),
      ...likenesses.map((cosine) => 4 * cosine - 1.5),
      Math.log1p(Math.min(seconds, 30)) - 1.5,
      2 * brands[index]!,
    ]);
    time += seconds;
  });
  return features;
}
