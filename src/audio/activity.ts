import type { Span } from '../core/time.ts';
import { floats, zeros } from '../nn/tensor.ts';
import { SAMPLE_RATE } from './decoding/thread.ts';
import { framesOf, levelOf } from './levels.ts';
import { joinSamples } from './sample-buffer.ts';
import { CONTEXT, openSilero, UNITS } from './silero.ts';
import { FRAME_SECONDS, LEVELS_PER_FRAME, SpanFinder } from './speech-spans.ts';

const FRAME = Math.round(FRAME_SECONDS * SAMPLE_RATE);

/** The next few seconds of a recording, and what is known about its speech so far. */
export interface Heard {
  /** Mono, at 16 kHz. */
  samples: Float32Array;
  /** The probability of speech in each `FRAME_SECONDS` of `samples`. */
  probabilities: Float32Array;
  /** Seconds, from the recording's start to the end of `samples`. */
  duration: number;
  /** Every stretch of speech that has ended by now, from its real onset to its real end. */
  spans: readonly Span[];
  /** The start of speech that hasn't ended yet. Its span may start up to 0.26 s earlier. */
  ongoing?: number;
}

/** Where a whole recording has speech. */
export type SpeechActivity = Pick<Heard, 'duration' | 'spans'>;

/** Regroups `blocks` into whole frames. The last block holds what is left over, which may be nothing. */
async function* wholeFrames(
  blocks: AsyncIterable<Float32Array> | Iterable<Float32Array>,
): AsyncGenerator<{ samples: Float32Array; last: boolean }> {
  let rest: Float32Array = new Float32Array(0);
  for await (const block of blocks) {
    const samples = rest.length > 0 ? joinSamples([rest, block]) : block;
    const length = samples.length - (samples.length % FRAME);
    rest = samples.slice(length);
    if (length > 0) yield { samples: samples.subarray(0, length), last: false };
  }
  yield { samples: rest, last: true };
}

/** Passes on a stream of 16 kHz samples, with the speech that it finds in them. */
export async function* listen(
  blocks: AsyncIterable<Float32Array> | Iterable<Float32Array>,
): AsyncGenerator<Heard> {
  const silero = await openSilero();
  const finder = new SpanFinder();
  let state = { h: zeros([1, 1, UNITS]), c: zeros([1, 1, UNITS]) };
  let context = new Float32Array(CONTEXT);
  let heard = 0;
  // Each few megabytes of new buffers set off a full collection.
  let room = new Float32Array();
  try {
    for await (const { samples, last } of wholeFrames(blocks)) {
      const count = Math.ceil(samples.length / FRAME);
      const size = count * (CONTEXT + FRAME);
      room = room.length === size ? room.fill(0) : new Float32Array(size);
      const input = floats(room, [count, CONTEXT + FRAME]);
      const levels = Array.from({ length: count }, (_, index) => {
        const shown = input.data.subarray(index * (CONTEXT + FRAME), (index + 1) * (CONTEXT + FRAME));
        shown.set(context);
        shown.set(samples.subarray(index * FRAME, (index + 1) * FRAME), CONTEXT);
        context = shown.slice(-CONTEXT);
        return framesOf(shown.subarray(CONTEXT), FRAME / LEVELS_PER_FRAME).map(levelOf);
      });
      const result = count > 0 ? await silero.run({ input, ...state }) : undefined;
      if (result) state = { h: result.nextH, c: result.nextC };
      const probabilities = result?.speech.data ?? new Float32Array(0);
      for (const [index, probability] of probabilities.entries()) finder.add(probability, levels[index]!);
      heard += samples.length;
      if (last) finder.close(heard / SAMPLE_RATE);
      yield {
        samples,
        probabilities,
        duration: heard / SAMPLE_RATE,
        spans: finder.spans,
        ongoing: finder.ongoing,
      };
    }
  } finally {
    await silero.dispose();
  }
}
