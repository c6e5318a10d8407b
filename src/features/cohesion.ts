import { mean, runningTotals, sum } from '../core/statistics.ts';
import { addScaled, fromColumns, row, type Tensor } from '../nn/tensor.ts';
import type { Encoder } from './encoder.ts';
import { minilm } from './minilm.ts';

/** How far each comparison looks to either side, in tokens: from one sentence to about four minutes. */
const REACHES = [15, 45, 120, 300, 750];
/** How much talk a single sentence is compared with, in tokens. */
const SURROUNDINGS = [100, 500];
/** A sentence's weight grows with its length up to this many tokens. */
const FULL_SENTENCE = 30;

/** A vector as its non-zero entries. */
interface Entries {
  places: ArrayLike<number>;
  values: ArrayLike<number>;
}

interface Space {
  width: number;
  vectors: Entries[];
}

/** The sums of the vectors on the two sides of a gap. Moving one vector costs only its own entries. */
class Sides {
  readonly #sums: [Float64Array, Float64Array];
  readonly #squares = [0, 0];
  #product = 0;

  constructor(width: number) {
    this.#sums = [new Float64Array(width), new Float64Array(width)];
  }

  add(side: 0 | 1, { places, values }: Entries, sign: 1 | -1): void {
    const own = this.#sums[side];
    const other = this.#sums[1 - side]!;
    let squares = 0;
    let product = 0;
    for (let entry = 0; entry < places.length; entry++) {
      const place = places[entry]!;
      const change = sign * values[entry]!;
      squares += change * (2 * own[place]! + change);
      product += change * other[place]!;
      own[place]! += change;
    }
    this.#squares[side]! += squares;
    this.#product += product;
  }

  get cosine(): number {
    const [before, after] = this.#squares as [number, number];
    // An empty side is left with only rounding errors.
    return Math.min(before, after) < 1e-6 ? 0 : this.#product / Math.sqrt(before * after);
  }
}

/** For the gap before each sentence, the cosine between so many tokens before it and so many after. */
function cosinesAcross(
  { width, vectors }: Space,
  offsets: number[],
  before: number,
  after: number,
): number[] {
  const sides = new Sides(width);
  let first = 0;
  let next = 0;
  return vectors.map((vector, index) => {
    while (next < vectors.length && offsets[next]! < offsets[index]! + after)
      sides.add(1, vectors[next++]!, 1);
    while (offsets[first + 1]! <= offsets[index]! - before) sides.add(0, vectors[first++]!, -1);
    const { cosine } = sides;
    sides.add(1, vector, -1);
    sides.add(0, vector, 1);
    return cosine;
  });
}

/** Embeddings less the episode's mean, which is its overall subject and says nothing of chapters. */
function meaningSpace(embeddings: Tensor, tokens: number[][]): Space {
  const width = embeddings.dims[1]!;
  const weights = tokens.map(({ length }) => Math.sqrt(Math.min(length + 1, FULL_SENTENCE)));
  const total = sum(weights);
  const centre = new Float32Array(width);
  for (const [index, weight] of weights.entries()) addScaled(centre, row(embeddings, index), weight / total);
  const places = Int32Array.from(centre.keys());
  const vectors = weights.map((weight, index) => {
    const values = new Float32Array(width);
    addScaled(values, row(embeddings, index), weight);
    addScaled(values, centre, -weight);
    return { places, values };
  });
  return { width, vectors };
}

/** Each token's sentences, in order. */
function mentionsOf(tokens: number[][]): number[][] {
  const mentions = new Map<number, number[]>();
  tokens.forEach((ids, sentence) => {
    for (const id of new Set(ids)) mentions.get(id)?.push(sentence) ?? mentions.set(id, [sentence]);
  });
  // A word that is said once links nothing.
  return [...mentions.values()].filter(({ length }) => length > 1);
}

/** Which words each sentence has, weighted by how rare they are in the episode. */
function wordSpace(mentions: number[][], count: number): Space {
  const vectors = Array.from({ length: count }, () => ({ places: [] as number[], values: [] as number[] }));
  mentions.forEach((sentences, word) => {
    for (const sentence of sentences) {
      vectors[sentence]!.places.push(word);
      vectors[sentence]!.values.push(Math.log(count / sentences.length) ** 2);
    }
  });
  return { width: mentions.length, vectors };
}

/** How many rare words each sentence says for the first time (`end` 0) or the last (`end` −1). */
function rareWordEnds(mentions: number[][], count: number, end: 0 | -1): Float32Array {
  const counts = new Float32Array(count);
  for (const sentences of mentions)
    if (sentences.length <= Math.max(3, count / 50)) counts[sentences.at(end)!]!++;
  return counts.map(Math.log1p);
}

function standardised(values: number[]): number[] {
  const centre = mean(values);
  const deviation = Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
  return values.map((value) => (value - centre) / (deviation + 1e-3));
}

export function cohesionFeatures(embeddings: Tensor, tokens: number[][]): Tensor {
  const count = tokens.length;
  const offsets = runningTotals(tokens.map(({ length }) => length));
  const mentions = mentionsOf(tokens);
  const cosines = [meaningSpace(embeddings, tokens), wordSpace(mentions, count)].flatMap((space) =>
    REACHES.map((reach) => cosinesAcross(space, offsets, reach, reach)),
  );
  const ends = [rareWordEnds(mentions, count, 0), rareWordEnds(mentions, count, -1)];
  return fromColumns([...cosines, ...cosines.map(standardised), ...ends], count);
}

export function leaningFeatures(embeddings: Tensor, tokens: number[][]): Tensor {
  const count = tokens.length;
  const offsets = runningTotals(tokens.map(({ length }) => length));
  const columns = [meaningSpace(embeddings, tokens), wordSpace(mentionsOf(tokens), count)].flatMap((space) =>
    SURROUNDINGS.flatMap((reach) => {
      const back = cosinesAcross(space, offsets, reach, 1);
      const ahead = [...cosinesAcross(space, offsets, 1, reach).slice(1), 0];
      return [back, ahead, ahead.map((cosine, index) => cosine - back[index]!)];
    }),
  );
  return fromColumns(columns.map(standardised), count);
}

function comparing(featuresOf: (embeddings: Tensor, tokens: number[][]) => Tensor): Encoder {
  return {
    modality: 'text',
    cacheVersion: 1,
    assets: minilm.assets,
    async load(resources, _learned, loading) {
      const model = await resources.textModel(loading);
      return {
        async encode(episode, task) {
          const tokens = episode.transcript.sentences.map(({ text }) => model.tokenise(text));
          return featuresOf(await resources.encode('minilm', episode, task), tokens);
        },
      };
    },
  };
}

/** How much the meaning and the words before each sentence have in common with those from it on. */
export const cohesion: Encoder = comparing(cohesionFeatures);

/** How much each sentence belongs with the talk before it, and with the talk after. One that opens a chapter leans ahead. */
export const leaning: Encoder = comparing(leaningFeatures);
