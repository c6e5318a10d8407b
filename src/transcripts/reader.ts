import type { Warning } from '../core/task.ts';
import { splitAtSpaces } from './markup.ts';

/** A word as a file gives it. Recognisers leave some words untimed. */
export interface DraftWord {
  text: string;
  start?: number;
  end?: number;
}

/** A cue as a file gives it, before `tidyCues` settles its order, its end and its words. */
export interface DraftCue extends DraftWord {
  /** Keeps the file's line breaks. */
  text: string;
  speaker?: string;
  words?: DraftWord[];
}

/** A transcript file's content. */
export interface TranscriptSource {
  /** What messages call it. */
  name: string;
  /** The text's lines; none when it is JSON. */
  lines: string[];
  /** The parsed value, when the text is JSON. */
  json?: unknown;
}

/** What a reader found. */
export interface Reading {
  cues: DraftCue[];
  /** In the file's own words: `de`, `en-US` or `german`. */
  language?: string;
  /** The format has no place for a speaker but `Name:` in the text. */
  namesInText?: boolean;
  warnings?: Warning[];
}

/** Reads one kind of transcript, and gives `undefined` for a source of another kind. */
export type Reader = (source: TranscriptSource) => Reading | undefined;

/** The cue without the words in the first `length` characters of its text. */
export function withoutFirstWords(cue: DraftCue, length: number): DraftCue {
  const count = splitAtSpaces(cue.text.slice(0, length)).length;
  return { ...cue, text: cue.text.slice(length).trimStart(), words: cue.words?.slice(count) };
}
