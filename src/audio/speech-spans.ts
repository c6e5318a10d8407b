import type { Span } from '../core/time.ts';

/** The stretch of audio that each speech probability covers. */
export const FRAME_SECONDS = 0.032;
/** Loudness is measured this many times a frame, to place edges more finely than the network can. */
export const LEVELS_PER_FRAME = 4;

const LEVEL_SECONDS = FRAME_SECONDS / LEVELS_PER_FRAME;
/** Speech begins above one probability and ends below the other: Silero's own thresholds. */
const BEGINS = 0.5;
const ENDS = 0.35;
const MIN_PAUSE_FRAMES = 3;
const MIN_SPEECH_FRAMES = 4;
/** How many levels an edge may move: about a quarter of a second. */
const REACH = 32;

/**
 * How far outwards to move an edge to where the sound really meets the background. Both lists are
 * decibels in order of distance from the edge: `inside` into the speech, and `outside` into the pause.
 */
function edgeShift(inside: number[], outside: number[]): number {
  const peak = Math.max(...inside);
  const floor = Math.min(...outside, ...inside);
  // Over music or noise, loudness says less than the network did.
  if (peak - floor < 20) return 0;
  const threshold = Math.max(peak - 35, floor + 10);
  const quiet = inside.findIndex((level) => level > threshold);
  return quiet > 0
    ? -quiet
    : Math.max(
        0,
        outside.findIndex((level) => level <= threshold),
      );
}

/** Turns a stream of speech probabilities and loudness levels into stretches of speech. */
export class SpanFinder {
  readonly spans: Span[] = [];
  /** The levels from number `#dropped` on. Older ones are no longer needed. */
  #levels: number[] = [];
  #dropped = 0;
  #frames = 0;
  /** The frame at which the speech that is going on began, and the one at which it may have ended. */
  #began: number | undefined;
  #paused: number | undefined;

  /** Roughly when the speech that is going on began, in seconds. */
  get ongoing(): number | undefined {
    return this.#began === undefined ? undefined : this.#began * FRAME_SECONDS;
  }

  /** Takes the next frame. */
  add(probability: number, levels: number[]): void {
    const frame = this.#frames++;
    this.#levels.push(...levels);
    if (probability >= BEGINS) {
      this.#began ??= frame;
      this.#paused = undefined;
    } else if (this.#began === undefined) {
      this.#dropped += this.#levels.splice(0, this.#levels.length - 2 * REACH).length;
    } else if (probability < ENDS) {
      this.#paused ??= frame;
      if (this.#frames - this.#paused >= MIN_PAUSE_FRAMES) this.close();
    }
  }

  /** Ends any speech that is going on, no later than `limit` seconds. */
  close(limit = Number.POSITIVE_INFINITY): void {
    const [began, ended] = [this.#began, this.#paused ?? this.#frames];
    this.#began = this.#paused = undefined;
    if (began === undefined || ended - began < MIN_SPEECH_FRAMES) return;

    const [first, last] = [began * LEVELS_PER_FRAME, ended * LEVELS_PER_FRAME];
    const from =
      first -
      edgeShift(
        this.#range(first, Math.min(last, first + REACH)),
        this.#range(first - REACH, first).reverse(),
      );
    const to =
      last +
      edgeShift(this.#range(Math.max(first, last - REACH), last).reverse(), this.#range(last, last + REACH));
    const start = Math.max(from * LEVEL_SECONDS, this.spans.at(-1)?.end ?? 0);
    const end = Math.min(to * LEVEL_SECONDS, limit);
    if (start < end) this.spans.push({ start, end });
  }

  #range(from: number, to: number): number[] {
    return this.#levels.slice(Math.max(0, from - this.#dropped), to - this.#dropped);
  }
}
