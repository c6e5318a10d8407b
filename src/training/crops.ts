import type { Design } from '../boundaries/model.ts';
import type { Example } from '../core/episode.ts';
import { deal } from '../core/group.ts';
import type { Random } from '../core/random.ts';
import { clamp } from '../core/statistics.ts';
import { drawingOdds, softLabels } from '../features/labels.ts';
import { encoderNamed } from '../features/registry.ts';
import type { Batch } from '../nn/optimiser.ts';
import { floats, row, type Tensor, zeros } from '../nn/tensor.ts';
import { evenSample } from './examples.ts';

/** An example with its features, one matrix for each of the design's encoders. */
export interface Encoded extends Example {
  features: Tensor[];
}

/** About twenty minutes of talk. */
export const CROP_SENTENCES = 256;

interface Crop {
  example: number;
  first: number;
  length: number;
}

/** Draws batches of stretches of episodes, laid out [time, batch, width]. */
export class Crops {
  readonly #examples: Encoded[];
  readonly #labels: Float32Array[];
  readonly #odds: number[];
  readonly #encoders: Design['encoders'];

  constructor(examples: Encoded[], { encoders }: Design, labels = softLabels) {
    this.#examples = examples;
    this.#labels = examples.map(labels);
    this.#odds = drawingOdds(examples);
    this.#encoders = encoders;
  }

  draw(size: number, random: Random, { perturbed }: { perturbed: boolean }): Batch {
    const crops = Array.from({ length: size }, () => {
      const example = random.weighted(this.#odds);
      const count = this.#labels[example]!.length;
      const spare = Math.max(0, count - CROP_SENTENCES);
      // Drawing past both ends gives openings and closings their fair share.
      const first = clamp(random.below(spare + CROP_SENTENCES / 2) - CROP_SENTENCES / 4, 0, spare);
      return { example, first, length: Math.min(count, CROP_SENTENCES) };
    });
    return this.#batch(crops, perturbed ? random : undefined);
  }

  /** Every sentence once, or an even sample of the stretches where they would fill more than `most` batches. */
  cover(size: number, most: number): Batch[] {
    const all = this.#labels.flatMap(({ length: count }, example) => {
      const parts = Math.ceil(count / CROP_SENTENCES);
      const edge = (part: number): number => Math.round((count * part) / parts);
      return Array.from({ length: parts }, (_, part) => ({
        example,
        first: edge(part),
        length: edge(part + 1) - edge(part),
      }));
    });
    const crops = evenSample(all, size * most);
    return deal(crops, Math.ceil(crops.length / size)).map((hand) => this.#batch(hand));
  }

  /** With `noise`, each encoder perturbs its features. */
  #batch(crops: Crop[], noise?: Random): Batch {
    const size = crops.length;
    const time = Math.max(...crops.map(({ length }) => length));
    const interleave = (width: number, cut: (crop: Crop) => Tensor): Tensor => {
      const batch = zeros([time, size, width]);
      crops.forEach((crop, place) => {
        const rows = cut(crop);
        for (let step = 0; step < crop.length; step++)
          batch.data.set(row(rows, step), (step * size + place) * width);
      });
      return batch;
    };

    const batch: Batch = {
      present: interleave(1, ({ length }) => floats(new Float32Array(length).fill(1), [length, 1])),
      targets: interleave(1, ({ example, first, length }) =>
        floats(this.#labels[example]!.subarray(first), [length, 1]),
      ),
    };
    this.#encoders.forEach(({ name, width }, index) => {
      batch[`features/${name}`] = interleave(width, ({ example, first, length }) => {
        const { data } = this.#examples[example]!.features[index]!;
        const rows = floats(data.slice(first * width, (first + length) * width), [length, width]);
        if (noise) encoderNamed(name).perturb?.(rows, noise);
        return rows;
      });
    });
    return batch;
  }
}
