import type { Transcript } from '../core/transcript.ts';
import type { Tensor } from '../nn/tensor.ts';

export const TITLE_WORDS = { fewest: 2, most: 8 };

/** An episode whose chapters need titles. */
export interface TitleRequest {
  /** Without a language, it is taken for English. */
  transcript: Transcript;
  /** The chapters' starts in seconds, in order. */
  starts: readonly number[];
  /** The title of each chapter that has a kind. */
  labels?: readonly (string | undefined)[];
  /** Show notes or a list of names, so that titles spell them right. */
  hints?: string;
  /** [sentences, width]: unit vectors. For English they must be all-MiniLM-L6-v2's. */
  embeddings: Tensor;
  /** Embeds phrases with the encoder that made `embeddings`. */
  embed(texts: string[]): Promise<Tensor>;
  /** Loads the model that writes English titles. The caller keeps it, and releases it. */
  generator(): Promise<TitleWriter>;
}

/** What steers the generator: amounts that are added to a title's log chance. */
export interface Steering {
  /** For each word that a title may have. */
  words: ReadonlyMap<string, number>;
  /** For the last of these words, which no mark parts, after the others. Minus infinity forbids it. */
  joint(words: readonly string[]): number;
}

/** A title that the generator wrote. */
export interface Written {
  words: string[];
  /** For each word, the mark after it, or ''. */
  marks: string[];
  /** Its log chance, and what the steering added. */
  score: number;
}

export interface TitleWriter {
  /** Titles for a prompt, best first. */
  write(prompt: string, steering: Steering): Promise<Written[]>;
}

export interface ChapterTitle {
  title: string;
  /** Other titles that would fit, best first. */
  alternatives: string[];
}
