import type { Interlude } from './interlude.ts';
import type { Transcript } from './transcript.ts';

/** All that is known of an episode before it is chaptered. Every stage reads this. */
export interface Episode {
  transcript: Transcript;
  /** What messages call it. */
  name?: string;
  /** The media file, where there is one. */
  audio?: string;
  /** What plays between the stretches of speech, where there is audio. */
  interludes?: Interlude[];
  /** Set by `asWords`, where each of the transcript's sentences is one word. */
  unit?: 'word';
}

/** An episode with its makers' chapters. */
export interface Example extends Episode {
  name: string;
  show: string;
  /** The times at which its makers start a new chapter. */
  boundaries: number[];
}
