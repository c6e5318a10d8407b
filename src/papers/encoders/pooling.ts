import { decodeAudio } from '../../audio/decode.ts';
import type { Episode } from '../../core/episode.ts';
import type { Task } from '../../core/task.ts';
import type { Span } from '../../core/time.ts';
import { row, type Tensor, zeros } from '../../nn/tensor.ts';

/** A network that hears a piece of a sentence. */
export interface Listener {
  sampleRate: number;
  /** A longer sentence is cut into equal pieces of at most this many seconds. */
  longest: number;
  /** Samples → sub-embeddings [count, width], at least one. There may be very few samples, or none. */
  embed(samples: Float32Array): Promise<Tensor>;
}

/**
 * Decodes a recording once, and yields each span with its samples, holding no more than one span's worth.
 * The spans' starts must never go back. Whatever lies past the recording's end is silence.
 */
export async function* cutSpans<Piece extends Span>(
  path: string,
  spans: Iterable<Piece>,
  sampleRate: number,
  { signal }: Task,
): AsyncGenerator<[span: Piece, samples: Float32Array]> {
  const decoder = decodeAudio(path, { sampleRate, signal });
  let held: { first: number; block: Float32Array }[] = [];
  let decoded = 0;
  try {
    for (const span of spans) {
      signal?.throwIfAborted();
      const start = Math.round(span.start * sampleRate);
      const end = Math.max(start, Math.round(span.end * sampleRate));
      held = held.filter(({ first, block }) => first + block.length > start);
      while (decoded < end) {
        const { done, value: block } = await decoder.next();
        if (done) break;
        if (decoded + block.length > start) held.push({ first: decoded, block });
        decoded += block.length;
      }
      const samples = new Float32Array(end - start);
      for (const { first, block } of held) {
        if (first < end)
          samples.set(block.subarray(Math.max(0, start - first), end - first), Math.max(0, first - start));
      }
      yield [span, samples];
    }
  } finally {
    await decoder.return(undefined);
  }
}

function piecesOf(sentences: readonly Span[], longest: number): (Span & { sentence: number })[] {
  const pieces = sentences.flatMap(({ start, end }, sentence) => {
    const count = Math.max(1, Math.ceil((end - start) / longest));
    const timeAt = (piece: number): number => start + ((end - start) * piece) / count;
    return Array.from({ length: count }, (_, piece) => ({
      sentence,
      start: timeAt(piece),
      end: timeAt(piece + 1),
    }));
  });
  // Sentences may overlap.
  return pieces.sort((left, right) => left.start - right.start);
}

/** The mean of each sentence's sub-embeddings, then their standard deviation: [sentences, 2 × width]. */
export async function poolSentences(
  { audio, transcript: { sentences } }: Episode,
  listener: Listener,
  task: Task,
): Promise<Tensor> {
  const counts = new Uint32Array(sentences.length);
  const pieces = piecesOf(sentences, listener.longest);
  let pooled = zeros([0, 0]);
  let width = 0;
  for await (const [{ sentence }, samples] of cutSpans(audio!, pieces, listener.sampleRate, task)) {
    const { data, dims } = await listener.embed(samples);
    if (width === 0) {
      width = dims[1]!;
      pooled = zeros([sentences.length, 2 * width]);
    }
    // Welford's update, which keeps its precision where a mean is large and its deviation small.
    const moments = row(pooled, sentence);
    for (let first = 0; first < data.length; first += width) {
      const count = ++counts[sentence]!;
      for (let column = 0; column < width; column++) {
        const value = data[first + column]!;
        const surprise = value - moments[column]!;
        moments[column]! += surprise / count;
        moments[width + column]! += surprise * (value - moments[column]!);
      }
    }
    task.onProgress?.({ stage: 'embed', subject: 'audio', done: sentence + 1, total: sentences.length });
  }
  counts.forEach((count, sentence) => {
    const squares = row(pooled, sentence).subarray(width);
    squares.set(squares.map((square) => Math.sqrt(Math.max(0, square) / count)));
  });
  return pooled;
}
