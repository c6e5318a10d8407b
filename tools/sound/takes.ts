import { SAMPLE_RATE } from '../../src/audio/decode.ts';
import type { Task } from '../../src/core/task.ts';
import type { Sentence } from '../../src/core/transcript.ts';
import { cutSpans } from '../../src/papers/encoders/pooling.ts';

/** The most seconds of a pause that go with the sentence on each side of it. */
const LONGEST_MARGIN = 0.8;

/** A spoken sentence with half of each pause beside it. Its times count from its first sample. */
export interface Take extends Sentence {
  samples: Float32Array;
}

/** Cuts a recording into its sentences. */
export async function readTakes(
  audio: string,
  sentences: readonly Sentence[],
  task: Task = {},
): Promise<Take[]> {
  const margin = (pause: number): number => Math.min(pause / 2, LONGEST_MARGIN);
  const spans = sentences.map((sentence, index) => ({
    sentence,
    start:
      sentence.start -
      margin(sentence.start - (sentences[index - 1]?.end ?? Math.max(0, sentence.start - 1))),
    end: sentence.end + margin((sentences[index + 1]?.start ?? sentence.end + 0.3) - sentence.end),
  }));
  const takes: Take[] = [];
  for await (const [{ sentence, start }, samples] of cutSpans(audio, spans, SAMPLE_RATE, task)) {
    const { text, speaker } = sentence;
    takes.push({ text, speaker, start: sentence.start - start, end: sentence.end - start, samples });
  }
  return takes;
}

/** A take with all but `seconds` at each end of its speech cut out. */
export function abridge(take: Take, seconds: number): Take {
  const [from, to] = [take.start + seconds, take.end - seconds].map((time) =>
    Math.round(time * SAMPLE_RATE),
  ) as [number, number];
  if (to <= from) return take;
  const samples = take.samples.slice(0, take.samples.length - (to - from));
  samples.set(take.samples.subarray(to), from);
  return { ...take, end: take.end - (to - from) / SAMPLE_RATE, samples };
}
