import type { Detail } from '../boundaries/boundaries.ts';
import type { Candidate } from '../boundaries/candidates.ts';
import type { Chapter, ChapterList } from '../core/chapter.ts';
import type { Progress, Warning } from '../core/task.ts';
import type { Span } from '../core/time.ts';
import type { Transcript } from '../core/transcript.ts';
import type { TitleEndpoint } from '../llm/chat.ts';
import type { RuntimeOptions } from '../nn/runtime.ts';

/** What a `Segue` loads. Models load when a call first needs them. */
export interface SegueOptions extends RuntimeOptions {
  /** A model file from `segue train`. Default: the one in the package. */
  model?: string;
  /** `tiny`, `base` or `small`, a Whisper model's name on Hugging Face, or a folder. Default: `base`. */
  speechModel?: string;
  /** Whether transcripts and embeddings are kept on disk for later calls. Default: true. */
  cache?: boolean;
}

/** What every call takes. */
export interface CallOptions {
  /** Stops the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface TranscribeOptions extends CallOptions {
  /** A transcript file for the audio. Default: one with the same stem, else speech recognition, which `false` asks for. */
  transcript?: string | false;
  /** ISO 639-1 code. Default: detected. */
  language?: string;
}

/** How many chapters to make, and how to title them. Give at most one of `count`, `detail` and `at`. */
export interface LayoutOptions extends CallOptions {
  /** Exactly this many chapters, where the episode has room for them. */
  count?: number;
  /** Default: `normal`. */
  detail?: Detail;
  /** Keep these start times, and only write the titles. */
  at?: readonly number[];
  /** The shortest chapter, in seconds. Default: what suits the episode. */
  minLength?: number;
  /** Show notes or a list of names, so that titles spell them right. */
  hints?: string;
  /** An OpenAI-compatible server that writes the titles and summaries. The transcript is sent to it. */
  titleEndpoint?: TitleEndpoint;
}

export interface ChapterOptions extends TranscribeOptions, LayoutOptions {}

export interface TranscribeResult {
  transcript: Transcript;
  warnings: Warning[];
}

export type { Candidate, Detail };

/** All the slow work on an episode. It is plain data, and survives JSON. */
export interface Analysis extends TranscribeResult {
  /** For each sentence, from 0 to 1, how likely a chapter is to start exactly there. */
  scores: number[];
  /** Music that runs up to a sentence. A chapter that opens on that sentence starts with the music. */
  jingles?: Span[];
  /** The peaks of the scores, best first. */
  candidates: Candidate[];
}

export interface GeneratedChapter extends Chapter {
  end: number;
  confidence: number;
  /** Other titles that would fit, best first. */
  alternatives: string[];
}

export interface ChapterResult extends Analysis, ChapterList {
  chapters: GeneratedChapter[];
  duration: number;
}
