import type { Warning } from '../core/task.ts';

/** A word as a file gives it. Recognisers leave some words untimed. */
export interface DraftWord {
  text: string;
  start?: number;
  end?: number;
}

/** A cue as a file gives it, before `tidyCues` settles its order, its end and its words. */
export interface DraftCue extends DraftWord {
  speaker?: string;
  words?: DraftWord[];
}

/** A transcript file's content. */
export interface Source {
  /** What messages call it. */
  name: string;
  /** The text, without line ends. */
  lines: string[];
  /** The parsed value, when the text is JSON. */
  json?: unknown;
}

/** What a reader found. */
export interface Reading {
  cues: DraftCue[];
  /** In the file's own words: `de`, `en-US` or `german`. */
  language?: string;
  warnings?: Warning[];
}

/** Reads one kind of transcript, and gives `undefined` for a source of another kind. */
export type Reader = (source: Source) => Reading | undefined;
