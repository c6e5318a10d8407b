import type { Heard, SpeechActivity } from '../audio/activity.ts';
import { SAMPLE_RATE } from '../audio/decode.ts';
import { framesOf, levelOf } from '../audio/levels.ts';
import { SampleBuffer } from '../audio/sample-buffer.ts';
import { FRAME_SECONDS } from '../audio/speech-spans.ts';
import type { Interlude } from '../core/interlude.ts';
import { Loaded } from '../core/loaded.ts';
import { roundToMillisecond, type Span } from '../core/time.ts';
import { dot, type Weights } from '../nn/tensor.ts';
import { AudioEmbedder } from './embedder/embedder.ts';

/** Seconds at each end of a pause that may still hold speech. */
const MARGIN = 0.1;
/** Seconds of a pause that must be audible for it to be an interlude. */
const SHORTEST = 0.6;
/** Seconds of a pause that are listened to. What plays at their end is taken to play on. */
const LONGEST = 20;
/** Decibels below the speech, or the pause's own peak, at which a moment counts as silent. */
const AUDIBLE = -25;
/** Seconds over which that is measured. */
const MOMENT = 0.05;
/** Seconds. A jingle's first notes often pass for speech this short. */
const BLIP = 1.2;

/** Where a recording has speech, and what plays in between. */
export interface Soundscape extends SpeechActivity {
  interludes: Interlude[];
}

interface Pause {
  blip?: Float32Array;
  /** Its first `LONGEST` seconds. */
  samples: Float32Array;
}

/** Listens in on a recording as it streams past. Only pauses with a sound in them reach the network. */
export class Listener {
  readonly #weights: Weights;
  readonly #loaded = new Loaded();
  readonly #buffer = new SampleBuffer();
  readonly #interludes: Interlude[] = [];
  readonly #speech = { energy: 0, samples: 0 };
  /** The number of the span that the next pause follows. */
  #done = 0;
  /** That pause's `#copy`, once the buffer has moved past it. */
  #opening: Pause | undefined;
  /** Set once the whole recording has passed. */
  soundscape: Soundscape | undefined;

  /** `weights` are the embedder's. */
  constructor(weights: Weights) {
    this.#weights = weights;
  }

  /** Passes the recording on unchanged. */
  async *overhear(recording: AsyncIterable<Heard>): AsyncGenerator<Heard> {
    let activity: SpeechActivity = { duration: 0, spans: [] };
    try {
      for await (const heard of recording) {
        activity = { duration: heard.duration, spans: heard.spans };
        await this.#hear(heard);
        yield heard;
      }
      this.soundscape = { ...activity, interludes: this.#interludes };
    } finally {
      await this.#loaded.dispose();
    }
  }

  /** Listens to a recording that nothing else needs. */
  async hearOut(recording: AsyncIterable<Heard>): Promise<Soundscape> {
    for await (const _ of this.overhear(recording));
    return this.soundscape!;
  }

  async #hear({ samples, probabilities, spans, duration }: Heard): Promise<void> {
    this.#buffer.append(samples);
    for (const [index, frame] of framesOf(samples, FRAME_SECONDS * SAMPLE_RATE).entries()) {
      if (probabilities[index]! < 0.5) continue;
      this.#speech.energy += dot(frame, frame);
      this.#speech.samples += frame.length;
    }
    for (; this.#done + 1 < spans.length; this.#done++) {
      await this.#examine(spans[this.#done]!, spans[this.#done + 1]!.start - MARGIN);
      this.#opening = undefined;
    }
    const last = spans[this.#done];
    if (last && duration > last.end + MARGIN + LONGEST) this.#opening ??= this.#copy(last, Infinity);
    // The speech that is going on may turn out to have ended a moment ago.
    const needed = last && !this.#opening ? last.end : duration - 1;
    this.#buffer.forgetBefore(Math.min(needed, duration - 1) - BLIP);
  }

  /** The samples of the pause after some speech, and of that speech too if it may be a blip. */
  #copy(before: Span, end: number): Pause {
    const start = before.end + MARGIN;
    return {
      blip: before.end - before.start <= BLIP ? this.#buffer.copy(before.start, start) : undefined,
      samples: this.#buffer.copy(start, Math.min(end, start + LONGEST)),
    };
  }

  async #examine(before: Span, end: number): Promise<void> {
    const start = before.end + MARGIN;
    if (end - start < SHORTEST) return;
    const pause = this.#opening ?? this.#copy(before, end);
    const samples = pause.samples.subarray(0, (end - start) * SAMPLE_RATE);
    const speech = 10 * Math.log10(this.#speech.energy / this.#speech.samples);
    const levels = framesOf(samples, MOMENT * SAMPLE_RATE).map(levelOf);
    const threshold = Math.max(speech, ...levels) + AUDIBLE;
    const audible = levels.flatMap((level, moment) => (level > threshold ? moment * MOMENT : []));
    if (audible.length * MOMENT < SHORTEST) return;

    const [from, to] = [audible[0]!, Math.min(end - start, audible.at(-1)! + MOMENT)];
    const sound = samples.subarray(from * SAMPLE_RATE, to * SAMPLE_RATE);
    const embedder = await this.#loaded.get('embedder', () => AudioEmbedder.open(this.#weights));
    const startsInBlip = from === 0 && pause.blip && (await embedder.describe(pause.blip)).music > 0.5;
    this.#interludes.push({
      start: roundToMillisecond(startsInBlip ? before.start : start + from),
      end: roundToMillisecond(to > LONGEST - 1 ? end : start + to),
      level: levelOf(sound) - speech,
      ...(await embedder.describe(sound)),
    });
  }
}
