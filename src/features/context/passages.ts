import type { Example } from '../../core/episode.ts';
import type { Random } from '../../core/random.ts';
import { firstAtLeast } from '../../core/search.ts';
import { clamp } from '../../core/statistics.ts';
import type { Batch } from '../../nn/optimiser.ts';
import { floats, zeros } from '../../nn/tensor.ts';
import { drawingOdds, softLabels } from '../labels.ts';
import type { TextModel } from '../text-model.ts';
import { toStream, WINDOW } from './network.ts';

const SHARE_AT_BOUNDARY = 0.6;
/** Joins of two unrelated passages teach it that a change of subject needs no announcing, as in a bulletin. */
const SHARE_SPLICED = 0.1;
/** Stands in for the errors of speech recognition. */
const SHARE_OF_TOKENS_HIDDEN = 0.1;
const SHORTEST_SIDE = 40;
/** The label of a token that is no marker. */
export const UNLABELLED = -1;
const USUAL_SENTENCES_IN_CHAPTER = 70;

interface Passage {
  ids: number[];
  labels: number[];
  /** How much more often than usual its episode starts a chapter, as a logit. */
  density: number;
}

export interface LabelledStream {
  ids: Int32Array;
  labels: Float32Array;
  markers: number[];
  /** The markers that open chapters. */
  boundaries: number[];
  density: number;
}

export function toLabelledStream(model: TextModel, example: Example): LabelledStream {
  const { ids, markers } = toStream(model, example.transcript);
  const labels = new Float32Array(ids.length).fill(UNLABELLED);
  for (const [sentence, label] of softLabels(example).entries()) labels[markers[sentence]!] = label;
  const starts = example.transcript.sentences.map(({ start }) => start);
  const boundaries = example.boundaries.map((time) => markers[firstAtLeast(starts, time)] ?? markers.at(-1)!);
  const density = Math.log(((boundaries.length + 1) * USUAL_SENTENCES_IN_CHAPTER) / markers.length);
  return { ids: Int32Array.from(ids), labels, markers, boundaries, density };
}

function cut({ ids, labels, density }: LabelledStream, start: number, end: number): Passage {
  const first = Math.max(start, 0);
  return {
    ids: Array.from(ids.subarray(first, end)),
    labels: Array.from(labels.subarray(first, end)),
    density,
  };
}

/** Draws batches of windows from labelled episodes, with a target and a weight on each marker. */
export class Passages {
  readonly #model: TextModel;
  readonly #streams: LabelledStream[];
  readonly #odds: number[];

  constructor(model: TextModel, examples: Example[]) {
    this.#model = model;
    this.#streams = examples.map((example) => toLabelledStream(model, example));
    this.#odds = drawingOdds(examples);
  }

  draw(size: number, random: Random): Batch {
    const { opening, closing, hidden } = this.#model;
    const passages = Array.from({ length: size }, () =>
      random.uniform() < SHARE_SPLICED ? this.#spliced(random) : this.#natural(random),
    );
    const perturb = (id: number): number =>
      id !== closing && random.uniform() < SHARE_OF_TOKENS_HIDDEN ? hidden : id;
    const batch = this.#model.pad(passages.map(({ ids }) => [opening, ...ids.map(perturb)]));

    const length = batch.ids.dims[1]!;
    const [targets, weights] = [zeros([size, length, 1]), zeros([size, length, 1])];
    passages.forEach(({ labels }, place) => {
      labels.forEach((label, token) => {
        if (label === UNLABELLED) return;
        targets.data[place * length + 1 + token] = label;
        weights.data[place * length + 1 + token] = 1;
      });
    });
    const densities = floats(
      passages.map(({ density }) => density),
      [size, 1, 1],
    );
    return { ...batch, targets, weights, densities };
  }

  #place(random: Random, shareAtBoundary: number): { stream: LabelledStream; marker: number } {
    const stream = this.#streams[random.weighted(this.#odds)]!;
    const { boundaries, markers } = stream;
    const pool = boundaries.length > 0 && random.uniform() < shareAtBoundary ? boundaries : markers;
    return { stream, marker: pool[random.below(pool.length)]! };
  }

  #natural(random: Random): Passage {
    const { stream, marker } = this.#place(random, SHARE_AT_BOUNDARY);
    const start = clamp(marker - random.below(WINDOW), 0, Math.max(0, stream.ids.length - WINDOW));
    return cut(stream, start, start + WINDOW);
  }

  #spliced(random: Random): Passage {
    const lead = SHORTEST_SIDE + random.below(WINDOW - 2 * SHORTEST_SIDE);
    const [left, right] = [this.#place(random, 0), this.#place(random, 0)];
    const before = cut(left.stream, left.marker - lead, left.marker);
    const after = cut(right.stream, right.marker, right.marker + WINDOW - lead);
    after.labels[0] = 1;
    return { ...before, ids: [...before.ids, ...after.ids], labels: [...before.labels, ...after.labels] };
  }
}
