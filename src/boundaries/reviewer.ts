// The second stage. A larger text model, too slow to read the whole episode, reads the words around each
// likely boundary again, to rank the boundaries better and place each on the right sentence.
import { Loaded } from '../core/loaded.ts';
import { firstAtLeast } from '../core/search.ts';
import { clamp, sum } from '../core/statistics.ts';
import type { Task } from '../core/task.ts';
import type { Transcript } from '../core/transcript.ts';
import { type Stream, toStream } from '../features/context/network.ts';
import { ContextReader, type Window } from '../features/context/reader.ts';
import { TextModel } from '../features/text-model.ts';
import type { Codec, ResultCache } from '../files/result-cache.ts';
import type { Runtime } from '../nn/runtime.ts';
import { digestWeights } from '../nn/safetensors.ts';
import { row, type Weights, withoutPrefix } from '../nn/tensor.ts';
import { rankCandidates } from './candidates.ts';
import type { Model } from './model.ts';
import { usualCount } from './pace.ts';

/** What the reviewer's weights are named after in a model. */
export const REVIEWER = 'reviewer';
/** Raise it when the same words and chances would get another review. */
const VERSION = 1;

/** How many candidates are read for each chapter to expect. More add nothing. */
const CANDIDATES_PER_CHAPTER = 2;
/** The seconds on each side of a candidate in which it may move. */
const REACH = 16;
/** The tokens read for each candidate, and those at each end that are only context. */
const LENGTH = 223;
const MARGIN = 32;
/** How much each stage's logit counts. */
const SAY = { first: 0.45, second: 0.7 };
const SUREST = 1 - 1e-6;

const CHANCES: Codec<Float32Array> = {
  encode: (chances) => new Uint8Array(chances.buffer),
  decode: (bytes) => new Float32Array(new Uint8Array(bytes).buffer),
};

/** A window for each of the best candidates. No sentence is in two. */
function shortlist(
  transcript: Transcript,
  chances: Float32Array,
  pace: number,
  { markers }: Stream,
): Window[] {
  const starts = transcript.sentences.map(({ start }) => start);
  const expected = Math.max(usualCount(pace, transcript.duration), sum(chances));
  const taken = new Set<number>();
  return rankCandidates({ transcript, scores: chances })
    .slice(0, Math.ceil(CANDIDATES_PER_CHAPTER * expected))
    .map(({ start: time }) => {
      const start = markers[firstAtLeast(starts, time)]! - Math.floor(LENGTH / 2);
      const first = Math.max(firstAtLeast(starts, time - REACH), firstAtLeast(markers, start + MARGIN));
      const end = Math.min(
        firstAtLeast(starts, time + REACH),
        firstAtLeast(markers, start + LENGTH - MARGIN),
      );
      const sentences = Array.from({ length: end - first }, (_, index) => first + index).filter(
        (sentence) => !taken.has(sentence),
      );
      for (const sentence of sentences) taken.add(sentence);
      return { start, sentences };
    });
}

/** The chances for these logits, once all are shifted alike so that the chances sum to `total`. */
function sharingOut(total: number, logits: number[]): number[] {
  const shifted = (shift: number): number[] => logits.map((logit) => 1 / (1 + Math.exp(-logit - shift)));
  let shift = 0;
  for (let step = 16; step > 1e-4; step /= 2) shift += sum(shifted(shift)) > total ? -step : step;
  return shifted(shift);
}

/** Runs a model's reviewer, if it has one. */
export class Reviewer {
  readonly #model: Model;
  readonly #learned: Weights;
  readonly #runtime: Runtime;
  readonly #cache: ResultCache;
  readonly #loaded = new Loaded();

  constructor(model: Model, { runtime, cache }: { runtime: Runtime; cache: ResultCache }) {
    this.#model = model;
    this.#learned = withoutPrefix(model.weights, `${REVIEWER}.`);
    this.#runtime = runtime;
    this.#cache = cache;
  }

  /** The first stage's chances, shared out anew. Their sum stays, as only that stage sees the whole episode. */
  async review(transcript: Transcript, chances: Float32Array, task: Task): Promise<Float32Array> {
    const { reviewer, pace } = this.#model;
    if (!reviewer || !pace || chances.length === 0) return chances;
    const runtime = this.#runtime;
    const key = async (): Promise<string[]> => [
      `${REVIEWER} ${VERSION} ${runtime.precision} ${pace} ${transcript.duration} ${digestWeights(this.#learned)}`,
      await runtime.identify(reviewer),
      ...transcript.sentences.map(({ start, text }, index) => `${start} ${chances[index]} ${text}`),
    ];
    return this.#cache.remember(key, CHANCES, task, async () => {
      const reader = await this.#loaded.get(REVIEWER, async () =>
        ContextReader.load(runtime, await TextModel.load(runtime, reviewer, task), this.#learned, task),
      );
      const stream = toStream(reader.model, transcript);
      const windows = shortlist(transcript, chances, pace, stream);
      const opinions = await reader.read(stream, windows, LENGTH, 'likely starts', task);

      const reviewed = windows.flatMap(({ sentences }) => sentences);
      const before = reviewed.map((sentence) => clamp(chances[sentence]!, 1 - SUREST, SUREST));
      const logits = reviewed.map(
        (sentence, index) =>
          SAY.first * Math.log(before[index]! / (1 - before[index]!)) +
          SAY.second * row(opinions, sentence)[0]!,
      );
      const result = chances.slice();
      for (const [index, chance] of sharingOut(sum(before), logits).entries())
        result[reviewed[index]!] = chance;
      return result;
    });
  }

  dispose(): Promise<void> {
    return this.#loaded.dispose();
  }
}
