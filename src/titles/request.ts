import type { ChapterKind } from '../core/chapter.ts';
import type { Transcript } from '../core/transcript.ts';
import type { Tensor } from '../nn/tensor.ts';

export const TITLE_WORDS = { fewest: 2, most: 8 };

/** A server with OpenAI's chat completions API, such as Ollama. */
export interface TitleEndpoint {
  /** The API's base, such as `http://localhost:11434/v1`. */
  url: string;
  model: string;
  /** Sent as a bearer token. */
  apiKey?: string;
  /** How long to wait for each reply. Default: 120. */
  timeoutSeconds?: number;
}

/** An episode whose chapters need titles. */
export interface TitleRequest {
  /** Without a language, it is taken for English. */
  transcript: Transcript;
  /** The chapters' starts in seconds, in order. */
  starts: readonly number[];
  /** Show notes or a list of names, so that titles spell them right. */
  hints?: string;
  /** [sentences, width]: unit vectors. For English they must be all-MiniLM-L6-v2's. */
  embeddings: Tensor;
  /** Embeds phrases with the encoder that made `embeddings`. */
  embed(texts: string[]): Promise<Tensor>;
  /** A language model to ask for titles and summaries. It is sent the transcript. */
  endpoint?: TitleEndpoint;
}

export interface ChapterTitle {
  title: string;
  /** Other titles that would fit, best first. */
  alternatives: string[];
  kind?: ChapterKind;
  /** One line about the chapter. Only an endpoint writes it. */
  summary?: string;
}
