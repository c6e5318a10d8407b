import { toPcm, wavHeader } from '../../audio/wav.ts';
import type { Chapter } from '../../core/chapter.ts';
import { sum } from '../../core/statistics.ts';
import type { Task } from '../../core/task.ts';
import { roundToMillisecond, type Span } from '../../core/time.ts';
import type { Sentence, Transcript } from '../../core/transcript.ts';
import { writeFileAtomic } from '../../files/atomic.ts';
import { dot } from '../../nn/tensor.ts';
import { cutSpans } from '../encoders/pooling.ts';

const SAMPLE_RATE = 44_100;
/** The mean level that each piece is brought to, in dB. */
const LEVEL = -23;

/** A recording's share of a show. */
export interface Piece {
  audio: string;
  /** Played in this order. What lies past the recording's end is silence. */
  spans: Span[];
  /** Seconds of silence after the spans. */
  silence?: number;
  /** Each starts within one of the spans. */
  sentences: Sentence[];
  /** A piece without one, such as a jingle, starts no chapter. */
  title?: string;
}

const samplesIn = (seconds: number): number => Math.round(seconds * SAMPLE_RATE);

/** The chapters and transcript of pieces that are played one after another. */
export function layOut(pieces: Piece[]): { chapters: Chapter[]; transcript: Transcript } {
  const chapters: Chapter[] = [];
  const placed: Sentence[] = [];
  let duration = 0;
  for (const { spans, silence = 0, sentences, title } of pieces) {
    if (title !== undefined) chapters.push({ start: roundToMillisecond(duration), title });
    for (const span of spans) {
      const move = <Item extends Span>(item: Item): Item => ({
        ...item,
        start: roundToMillisecond(item.start - span.start + duration),
        end: roundToMillisecond(item.end - span.start + duration),
      });
      for (const sentence of sentences.filter(({ start }) => start >= span.start && start < span.end))
        placed.push({ ...move(sentence), words: sentence.words?.map(move) });
      duration += span.end - span.start;
    }
    duration += silence;
  }
  return { chapters, transcript: { sentences: placed, duration } };
}

/** Levels the pieces, and writes them one after another as a WAV file. */
export async function writeJoined(path: string, pieces: Piece[], task: Task): Promise<void> {
  const pcm: Buffer[] = [];
  for (const { audio, spans, silence = 0 } of pieces) {
    const cuts = new Map<Span, Float32Array>();
    const inOrder = spans.toSorted((left, right) => left.start - right.start);
    for await (const cut of cutSpans(audio, inOrder, SAMPLE_RATE, task)) cuts.set(...cut);
    const parts = spans.map((span) => cuts.get(span)!);
    const power = sum(parts.map((part) => dot(part, part))) / sum(parts.map(({ length }) => length));
    const gain = Math.sqrt(10 ** (LEVEL / 10) / (power || 1));
    pcm.push(...parts.map((part) => toPcm(part, gain)), Buffer.alloc(2 * samplesIn(silence)));
  }
  await writeFileAtomic(path, [wavHeader(sum(pcm.map(({ length }) => length)), SAMPLE_RATE), ...pcm]);
}
