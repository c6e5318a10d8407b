import type { Stage } from '../core/stage.ts';
import type { Task } from '../core/task.ts';
import type { ResultCache } from '../files/result-cache.ts';
import type { Runtime } from '../nn/runtime.ts';
import type { Tensor } from '../nn/tensor.ts';
import type { Keywords } from './keywords.ts';
import type { TaggedEpisode } from './passages.ts';

/** A title that a chapter could have. */
export interface Draft {
  text: string;
  /** The probability that it is fit to publish as it is. */
  publishable: number;
  /** The probability that it is garbled, or says what the chapter doesn't. */
  untrue: number;
}

/** Turns texts into unit vectors, with the encoder that made the episode's. */
type Embed = (texts: string[]) => Promise<Tensor>;

/** An episode, read for titling. */
export interface Reading {
  episode: TaggedEpisode;
  /** For each of its passages. */
  keywords: readonly Keywords[];
  embed: Embed;
  /** Into how many pieces that encoder cuts each text. In any language, a rare word has more. */
  countPieces(texts: string[]): Promise<number[]>;
}

export interface Machine {
  runtime: Runtime;
  cache: ResultCache;
}

export interface LoadedTitler {
  /** The drafts for each wanted passage, in any order. */
  draft(reading: Reading, wanted: readonly number[], task: Task): Promise<Draft[][]>;
  /** Starts to load what `draft` will need, in the background. */
  warmUp?(): Promise<void>;
  dispose?(): Promise<void>;
}

/** One way of coming up with titles. `titlers.ts` lists them. */
export interface Titler extends Stage {
  /** `language` is an ISO 639-1 code. */
  writes(language: string): boolean;
  load(machine: Machine): Promise<LoadedTitler>;
}
