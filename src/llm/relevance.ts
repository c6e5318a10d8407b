import { firstAtLeast } from '../core/search.ts';
import { mean } from '../core/statistics.ts';
import type { Transcript } from '../core/transcript.ts';
import { dot, row, type Tensor } from '../nn/tensor.ts';

/** A chapter is as like a text as its few likest sentences are. */
const SENTENCES = 3;
/** Below this cosine, a text is about something else altogether. */
const LEAST_LIKENESS = 0.2;
/** A text must suit its own chapter at least as well as this share of the others. */
const LEAST_RANK = 0.6;

/** Whether each text's vector is about the chapter that opens at its start. `starts` are those of all chapters. */
export function areRelevant(
  texts: readonly { start: number; vector: Float32Array }[],
  starts: readonly number[],
  { sentences }: Transcript,
  embeddings: Tensor,
): boolean[] {
  const times = sentences.map(({ start }) => start);
  const firsts = starts.map((start) => firstAtLeast(times, start));
  return texts.map(({ start, vector }) => {
    const cosines = Float32Array.from(times, (_, sentence) => dot(vector, row(embeddings, sentence)));
    const likeness = firsts.map((first, chapter) =>
      mean(
        cosines
          .slice(first, firsts[chapter + 1])
          .sort()
          .subarray(-SENTENCES),
      ),
    );
    const own = likeness[starts.indexOf(start)]!;
    const ahead = likeness.filter((other) => other > own).length;
    return own >= LEAST_LIKENESS && ahead <= Math.ceil((1 - LEAST_RANK) * (starts.length - 1) - 0.5);
  });
}
