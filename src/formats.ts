// `segue-chapters/formats`: chapters and transcripts as text. It runs in browsers, so nothing here may reach a Node module.

export type { FormatOptions } from './chapters/format.ts';
export { formatChapters, parseChapters } from './chapters/formats.ts';
export type { Chapter, ChapterKind, ChapterList } from './core/chapter.ts';
export { type ErrorCode, SegueError } from './core/errors.ts';
export type { Warning } from './core/task.ts';
export type { ParseOptions } from './core/text.ts';
export type { Sentence, Transcript, Word } from './core/transcript.ts';
export { parseTranscript } from './transcripts/parse.ts';
export { type FormatTranscriptOptions, formatTranscript } from './transcripts/write.ts';
