import type { Span } from './time.ts';

/** One spoken word, with its punctuation. */
export interface Word extends Span {
  text: string;
  /** From 0 to 1, how sure the recogniser was of it, where it says. */
  confidence?: number;
}

/** Timed text as a file or a recogniser gives it: anything from a word to a whole turn. */
export interface Cue extends Span {
  text: string;
  speaker?: string;
  /** Present only when the source timed each word. */
  words?: Word[];
}

/** A cue that holds one sentence. Chapters start on sentences. */
export type Sentence = Cue;

/** A sentence belongs to the chapter that holds this time. One before a long silence may be timed to run through it. */
export const middleOf = ({ start, end }: Sentence): number => Math.min((start + end) / 2, start + 10);

/** What was said in an episode, and when. */
export interface Transcript {
  /** In order; starts never go back. */
  sentences: Sentence[];
  /** Seconds: the audio's decoded length when there is audio, else the end of the last sentence. */
  duration: number;
  /** ISO 639-1 code, where it is known. */
  language?: string;
  /** For a recording: the name of the transcript file that was used, or `speech recognition`. */
  source?: string;
  /** The text came without times or audio, so its times only stand for positions in the text. */
  untimed?: boolean;
}
