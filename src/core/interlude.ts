import type { Span } from './time.ts';

/** Something other than speech that plays in a pause: a jingle, a bed of music, applause, a noisy room. */
export interface Interlude extends Span {
  /** Decibels above the recording's speech, so mostly below 0. */
  level: number;
  /** From 0 to 1, how likely it is to be music. */
  music: number;
  /** The mean of the `sec` network's embeddings of its seconds. */
  embedding: number[];
  /** A coarse spectrogram of its opening, as base64, by which the same sound is known again. */
  fingerprint: string;
}
