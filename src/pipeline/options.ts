import type { Candidate } from '../boundaries/candidates.ts';
import type { Chapter, ChapterList } from '../core/chapter.ts';
import type { ChapterSettings, Detail, SegueOptions } from '../core/options.ts';
import type { Progress, Warning } from '../core/task.ts';
import type { Span } from '../core/time.ts';
import type { Transcript } from '../core/transcript.ts';
import type { FileInput } from './file-input.ts';

/** What every call takes. */
export interface CallOptions {
  /** Stops the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface TranscribeOptions
  extends CallOptions,
    Pick<ChapterSettings, 'language' | 'encoding' | 'hints'> {
  /** The audio's transcript. Default: a file with the same stem, else speech recognition, which `false` asks for. */
  transcript?: FileInput | false;
}

/** Give at most one of `count`, `detail`, `at` and `outline`. */
export interface ChapterOptions extends TranscribeOptions, Omit<ChapterSettings, 'transcript'> {}

/** Options whose transcript is a file on this machine. */
export type Local<Options> = Omit<Options, 'transcript'> & Pick<ChapterSettings, 'transcript'>;

export interface TranscribeResult {
  transcript: Transcript;
  warnings: Warning[];
}

export type { Candidate, Detail, SegueOptions };

/** All the slow work on an episode. It is plain data, and survives JSON. */
export interface Analysis extends TranscribeResult {
  /** For each sentence, from 0 to 1, how likely a chapter is to start exactly there. Empty if `at` gave the starts. */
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
