// The public API. Everything else may change between releases.

export type { Chapter, ChapterKind, ChapterList } from './core/chapter.ts';
export { type ErrorCode, SegueError } from './core/errors.ts';
export type { Progress, Warning } from './core/task.ts';
export type { Sentence, Transcript, Word } from './core/transcript.ts';
export type {
  Analysis,
  CallOptions,
  Candidate,
  ChapterOptions,
  ChapterResult,
  Detail,
  GeneratedChapter,
  SegueOptions,
  TranscribeOptions,
  TranscribeResult,
} from './pipeline/options.ts';
export { Segue } from './pipeline/segue.ts';
export { type TrainOptions, type TrainResult, train } from './training/train.ts';
