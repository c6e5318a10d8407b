// A larger text model, too slow to read the whole episode, reads the words around the BiLSTM's best candidates.
import { Loaded } from '../../core/loaded.ts';
import { firstAtLeast } from '../../core/search.ts';
import { sum } from '../../core/statistics.ts';
import type { Task } from '../../core/task.ts';
import type { Transcript } from '../../core/transcript.ts';
import { layersRead, type Stream, toStream } from '../../features/context/network.ts';
import { ContextReader, GRADE_COLUMN, type Window } from '../../features/context/reader.ts';
import { MATRIX } from '../../features/encoders.ts';
import { TextModel, textModelAsset } from '../../features/text-model.ts';
import { digestWeights } from '../../nn/safetensors.ts';
import { column, type Tensor, withoutPrefix } from '../../nn/tensor.ts';
import { crowdedCandidates } from '../crowding.ts';
import type { Scorer } from '../evidence.ts';
import { usualCount } from '../pace.ts';

/** How many candidates are read for each chapter to expect. More add nothing. */
export const CANDIDATES_PER_CHAPTER = 2;
/** The seconds on each side of a candidate in which it may move. */
const REACH = 16;
/** The tokens read for each candidate, and those at each end that are only context. */
const LENGTH = 223;
const MARGIN = 32;

/** The times of the best candidates. An episode that seems to have many chapters gets more. */
function shortlist(transcript: Transcript, scores: Float32Array, candidatesPerHour: number): number[] {
  const usual = usualCount(candidatesPerHour, transcript.duration);
  return crowdedCandidates({ transcript, scores })
    .slice(0, Math.ceil(Math.max(usual, CANDIDATES_PER_CHAPTER * sum(scores))))
    .map(({ start }) => start);
}

/** A window around each time. No sentence is in two. */
function windowsAt(times: number[], transcript: Transcript, { markers }: Stream): Window[] {
  const starts = transcript.sentences.map(({ start }) => start);
  const taken = new Set<number>();
  return times.map((time) => {
    const start = markers[firstAtLeast(starts, time)]! - Math.floor(LENGTH / 2);
    const first = Math.max(firstAtLeast(starts, time - REACH), firstAtLeast(markers, start + MARGIN));
    const end = Math.min(firstAtLeast(starts, time + REACH), firstAtLeast(markers, start + LENGTH - MARGIN));
    const sentences = Array.from({ length: end - first }, (_, index) => first + index).filter(
      (sentence) => !taken.has(sentence),
    );
    for (const sentence of sentences) taken.add(sentence);
    return { start, sentences };
  });
}

/**
 * Its columns: the logits `reranker` and, if it has learned them, `grade`; and `reranked`, which is 1 for the
 * sentences that it read. Elsewhere all are 0.
 */
export const reranker: Scorer = {
  version: 1,
  assets: (model) => [{ ...textModelAsset(model.reranker!.textModel), layersRead }],
  async load(model, { runtime, cache }) {
    const { textModel, candidatesPerHour } = model.reranker!;
    const learned = withoutPrefix(model.weights, 'reranker.');
    const weightsId = digestWeights(learned);
    const loaded = new Loaded();

    async function read(transcript: Transcript, times: number[], task: Task): Promise<Tensor> {
      const reader = await loaded.get('reader', async () =>
        ContextReader.load(runtime, await TextModel.load(runtime, textModel, task), learned, task),
      );
      const stream = toStream(reader.model, transcript);
      return reader.read(stream, windowsAt(times, transcript, stream), LENGTH, 'likely starts', task);
    }

    return {
      async score({ transcript }, { bilstm }, task) {
        const times = shortlist(transcript, bilstm!, candidatesPerHour);
        const key = async (): Promise<string[]> => [
          `reranker ${reranker.version} ${runtime.precision} ${weightsId} ${times}`,
          await runtime.identify(textModel),
          ...transcript.sentences.map(({ start, text }) => `${start} ${text}`),
        ];
        const rows = await cache.remember(key, MATRIX, task, () => read(transcript, times, task));
        const logits = column(rows, 0);
        return {
          reranker: logits,
          reranked: logits.map((logit) => Number(logit !== 0)),
          ...(rows.dims[1]! > GRADE_COLUMN && { grade: column(rows, GRADE_COLUMN) }),
        };
      },
      dispose: () => loaded.dispose(),
    };
  },
};
