// The public API, which docs/api.md describes. Everything else may change between releases.

export { readChapters, type WriteChaptersOptions, writeChapters } from './chapters/files.ts';
export type { FormatOptions } from './chapters/format.ts';
export { formatChapters, parseChapters } from './chapters/formats.ts';
export type { Chapter, ChapterKind, ChapterList } from './core/chapter.ts';
export { doubtOf } from './core/doubt.ts';
export { type ErrorCode, SegueError } from './core/errors.ts';
export type { OutlineItem } from './core/outline.ts';
export type { Progress, Warning } from './core/task.ts';
export type { Sentence, Transcript, Word } from './core/transcript.ts';
export type { Endpoint, Endpoint as TitleEndpoint } from './core/value-types.ts';
export { type EvaluateOptions, type Evaluation, evaluate } from './evaluation/evaluate.ts';
export { type EmbedOptions, type EmbedResult, embedChapters } from './media/embed.ts';
export { type SplitOptions, splitMedia } from './media/split.ts';
export { parseOutline } from './outline/read.ts';
export type { FileInput } from './pipeline/file-input.ts';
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
export { parseTranscript } from './transcripts/parse.ts';
export { readTranscript } from './transcripts/read.ts';
export { type FormatTranscriptOptions, formatTranscript } from './transcripts/write.ts';
