import type { Heard } from '../audio/activity.ts';
import { SAMPLE_RATE } from '../audio/decode.ts';
import { SampleBuffer } from '../audio/sample-buffer.ts';
import type { Span } from '../core/time.ts';
import { dot } from '../nn/tensor.ts';

/** A few seconds of unbroken speech. Its samples take in a little of the pauses on either side. */
export interface Utterance extends Span {
  /** The time of the first sample. */
  from: number;
  samples: Float32Array;
}

/** Seconds of a pause that are kept on each side. Whisper punctuates by them, and soft sounds hide in them. */
const MARGIN = 0.25;
/** Longer speech is divided, so that windows fill up and a passage can be heard again on its own. */
const LONGEST = 8;
/** The length of the lull at which it is divided. */
const LULL = 0.08;
/** Speech that has run for this long is passed on without waiting for its end. */
const PATIENCE = 60;

/** The middle of the quietest moment between two times. */
function lull(buffer: SampleBuffer, from: number, to: number): number {
  const samples = buffer.copy(from, to);
  const width = LULL * SAMPLE_RATE;
  let best = { first: 0, energy: Infinity };
  for (let first = 0; first + width <= samples.length; first += width / 2) {
    const moment = samples.subarray(first, first + width);
    const energy = dot(moment, moment);
    if (energy < best.energy) best = { first, energy };
  }
  return from + best.first / SAMPLE_RATE + LULL / 2;
}

/** Cuts the speech out of a recording as it streams past, holding about a minute of it at most. */
export async function* findUtterances(recording: AsyncIterable<Heard>): AsyncGenerator<Utterance> {
  const buffer = new SampleBuffer();
  /** The time up to which samples have been passed on, and the number of spans that have. */
  let passed = 0;
  let done = 0;

  function cut(start: number, end: number, margin: number): Utterance {
    const from = Math.max(start - MARGIN, passed);
    passed = end + margin;
    return { start, end, from, samples: buffer.copy(from, passed) };
  }

  /** Passes on the front of some speech until the rest is short enough, and returns the rest's start. */
  function* shorten(from: number, end: number): Generator<Utterance, number> {
    let start = Math.max(from, passed);
    while (end - start > LONGEST) {
      yield cut(start, lull(buffer, start + LONGEST / 4, start + (LONGEST * 3) / 4), 0);
      start = passed;
    }
    return start;
  }

  /** Passes on the first `count` spans. Speech resumes after the last one at `resumes`. */
  function* passOn(spans: readonly Span[], count: number, resumes: number): Generator<Utterance> {
    for (; done < count; done++) {
      const { start, end } = spans[done]!;
      const pause = Math.max((spans[done + 1]?.start ?? resumes) - end, 0);
      yield cut(yield* shorten(start, end), end, Math.min(MARGIN, pause / 2));
    }
  }

  let spans: readonly Span[] = [];
  for await (const heard of recording) {
    const { duration, ongoing = duration } = heard;
    spans = heard.spans;
    buffer.append(heard.samples);
    // The last span's margin depends on where the next one starts, which is certain only when it ends.
    const overdue = duration - (spans.at(-1)?.end ?? 0) > PATIENCE;
    yield* passOn(spans, overdue ? spans.length : spans.length - 1, ongoing);
    if (duration - ongoing > PATIENCE) yield* shorten(ongoing, duration);
    buffer.forgetBefore(Math.max(passed, (spans[done]?.start ?? ongoing) - 1));
  }
  yield* passOn(spans, spans.length, Infinity);
}
