// Every option, declared once. The library's types and checks, the flags, `segue.json`, jobs, receipts and the
// HTTP API all derive from these two tables.
import type { OptionSchema, OptionValues } from './option-schema.ts';
import { OUTLINE } from './outline.ts';
import {
  COUNT,
  ENCODING,
  ENDPOINT,
  INDEX,
  listOf,
  oneOf,
  PATH_OR_FALSE,
  SECONDS,
  SWITCH,
  TEXT,
} from './value-types.ts';

/** What one call takes. */
export const CHAPTER_OPTIONS = {
  /** A transcript file for the audio. Default: one with the same stem, else speech recognition, which `false` asks for. */
  transcript: {
    type: PATH_OR_FALSE,
    scope: 'episode',
    flag: '--transcript <file>',
    help: "the recording's transcript (default: one with the same stem, else speech recognition)",
    file: 'path',
  },
  /** Exactly this many chapters, where the episode has room for them. */
  count: { type: COUNT, scope: 'show', flag: '--chapters <n>', help: 'make this many chapters' },
  /** Fewer or more chapters. Default: `normal`. */
  detail: {
    type: oneOf('coarse', 'normal', 'fine'),
    scope: 'show',
    flag: '--detail <level>',
    help: 'make fewer or more than normal',
    excludes: ['count'],
  },
  /** How many chapters the show usually gives an hour-long episode. Doubtful counts lean towards it. */
  chaptersPerHour: {
    type: COUNT,
    scope: 'show',
    flag: '--per-hour <n>',
    help: "the show's usual chapters in an hour (default: as in its other episodes)",
  },
  /** Keep these start times, and only write the titles. */
  at: {
    type: listOf(SECONDS, 'a list of one or more times in seconds'),
    scope: 'episode',
    flag: '--at <chapters>',
    help: 'keep the start times in this file or folder; only write the titles',
    file: 'starts',
    excludes: ['count', 'detail'],
    ignores: ['minLength'],
  },
  /** Titles to place on the timeline: the text of a list, of show notes or of a running order, or its items. */
  outline: {
    type: OUTLINE,
    scope: 'episode',
    flag: '--outline <file>',
    help: 'your topics or running order, to place as the chapters (default: <stem>.outline.*)',
    file: 'outline',
    excludes: ['count', 'detail', 'at'],
  },
  /** With `at`, the indices of the chapters to title. The others come back with empty titles. */
  only: { type: listOf(INDEX, "a list of chapters' indices", 0), scope: 'episode', needs: 'at' },
  /** The shortest chapter, in seconds. Default: what suits the episode. */
  minLength: {
    type: SECONDS,
    scope: 'show',
    flag: '--min-length <time>',
    help: 'the shortest chapter, such as 90s or 2m',
  },
  /** ISO 639-1 code. Default: detected. */
  language: {
    type: TEXT,
    scope: 'show',
    flag: '--language <code>',
    help: 'the spoken language, such as de (default: detected)',
  },
  /** The encoding of text files that are not UTF-8, such as `windows-1252`. Default: they are refused. */
  encoding: {
    type: ENCODING,
    scope: 'show',
    flag: '--encoding <name>',
    help: 'the encoding of text files that are not UTF-8, such as windows-1252',
  },
  /** Show notes or a list of names, so that they are spelt right. */
  hints: {
    type: TEXT,
    scope: 'show',
    flag: '--hints <file>',
    help: 'show notes or a list of names, so that they are spelt right',
    file: 'text',
  },
  /** An OpenAI-compatible server that chooses the starts and writes the words. Excerpts of the transcript are sent to it. */
  llm: {
    type: ENDPOINT,
    scope: 'machine',
    flag: '--llm <url>',
    help: 'send excerpts to this OpenAI-compatible API, which chooses and titles the chapters',
    endpoint: {
      modelFlag: '--llm-model <name>',
      timeoutFlag: '--llm-timeout <time>',
      keyVariable: 'SEGUE_LLM_API_KEY',
    },
    excludes: ['titleEndpoint'],
  },
  /** An OpenAI-compatible server that writes the titles and summaries. The transcript is sent to it. */
  titleEndpoint: {
    type: ENDPOINT,
    scope: 'machine',
    flag: '--title-endpoint <url>',
    help: 'send the text to this OpenAI-compatible API for titles',
    endpoint: {
      modelFlag: '--title-model <name>',
      timeoutFlag: '--title-timeout <time>',
      keyVariable: 'SEGUE_TITLE_API_KEY',
    },
  },
} as const satisfies OptionSchema;

/** What a `Segue` loads, and where it runs. */
export const SEGUE_OPTIONS = {
  /** A model file from `segue train`. Default: the one in the package. */
  model: {
    type: TEXT,
    scope: 'show',
    flag: '--model <path>',
    help: 'a model from `segue train`',
    file: 'path',
  },
  /** `tiny`, `base` or `small`, a Whisper model's name on Hugging Face, or a folder. Default: `base`. */
  speechModel: {
    type: TEXT,
    scope: 'show',
    flag: '--speech-model <name>',
    help: 'tiny, base (default), small, a name on Hugging Face, or a folder',
    file: 'path',
    names: ['tiny', 'base', 'small'],
  },
  /** Default: the cores that this process may use. */
  threads: {
    type: COUNT,
    scope: 'machine',
    flag: '--threads <n>',
    help: 'cores to use (default: all that this process may)',
  },
  /** Default: `cpu`. */
  device: {
    type: oneOf('cpu', 'cuda', 'coreml', 'dml'),
    scope: 'machine',
    flag: '--device <name>',
    help: 'where networks run',
  },
  /** Whether transcripts and embeddings are kept on disk for later calls. Default: true. */
  cache: {
    type: SWITCH,
    scope: 'batch',
    flag: '--no-cache',
    help: "don't read or keep transcripts and embeddings",
  },
  /** Where models and results are kept. Default: `SEGUE_CACHE_DIR`, else the system's cache folder. */
  cacheFolder: { type: TEXT, scope: 'machine' },
} as const satisfies OptionSchema;

/** A call's options as plain data, so without its signal and listener. */
export interface ChapterSettings extends OptionValues<typeof CHAPTER_OPTIONS> {}

/** What a `Segue` loads. Models load when a call first needs them. */
export interface SegueOptions extends OptionValues<typeof SEGUE_OPTIONS> {}

export type Detail = NonNullable<ChapterSettings['detail']>;
export type Device = NonNullable<SegueOptions['device']>;
