import type { Chapter, ChapterList } from '../core/chapter.ts';
import { unreadable } from '../core/chapter-list.ts';
import { median } from '../core/statistics.ts';
import type { Task } from '../core/task.ts';
import type { ParseOptions } from '../core/text.ts';

export interface FormatOptions extends Task {
  /** The audio's file name, for a CUE sheet. */
  media?: string;
  /** The text being replaced. JSON keeps the fields in it that Segue doesn't know. */
  previous?: string;
}

/** A way of writing chapters as text. */
export interface ChapterFormat {
  /** What `--format` takes. */
  name: string;
  description: string;
  /** With its dot. */
  extension: string;
  mediaType: string;
  /** Whether it can hold a list whose starts are only positions in a text. */
  holdsUntimed?: boolean;
  /** The list is in order, and each of its texts is one line. */
  write(list: ChapterList, options: FormatOptions): string;
}

export interface ChapterReader {
  /** Returns nothing for text in another format, and throws for damaged text in this one. */
  read(text: string, name: string, options: ParseOptions): ChapterList | undefined;
}

export function isTranscript(name: string): Error {
  return unreadable(name, 'it is a transcript', 'run `segue chapters` on it to make some');
}

/** Seconds. No chapter lasts this long, but one of half a minute seems to when its times are milliseconds. */
const IMPOSSIBLE_LENGTH = 30_000;

/** For formats whose numbers are seconds only by custom. */
export function checkSeconds(chapters: Chapter[], name: string): Chapter[] {
  const lengths = chapters.slice(1).map(({ start }, index) => start - chapters[index]!.start);
  if (!lengths.every(Number.isInteger) || median(lengths) < IMPOSSIBLE_LENGTH) return chapters;
  throw unreadable(name, 'its times seem to be milliseconds', 'call the starts "start_ms", or give seconds');
}

export function joinLines(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}
