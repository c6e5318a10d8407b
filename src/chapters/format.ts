import type { ChapterList } from '../core/chapter.ts';
import type { Task } from '../core/task.ts';

/** One way of writing chapters as text. */
export interface ChapterFormat {
  /** What `--format` takes. */
  name: string;
  description: string;
  /** With its dot. */
  extension: string;
  mediaType: string;
  /** Whether it can hold a list whose starts are only positions in a text. */
  holdsUntimed?: boolean;
  /** Returns nothing for text in another format, and throws for damaged text in this one. */
  read?(text: string, name: string): ChapterList | undefined;
  /** `previous` is the text being replaced, whose other fields a format may keep. */
  write?(list: ChapterList, task: Task, previous?: string): string;
}
