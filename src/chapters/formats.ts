import { extname } from 'node:path';
import type { ChapterList } from '../core/chapter.ts';
import { SegueError } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import type { ChapterFormat } from './format.ts';
import { json } from './formats/json.ts';
import { text } from './formats/text.ts';
import { requireTimes, tidyList, unreadable } from './list.ts';

/** Readers are tried in this order, so those that recognise the least come first. */
const FORMATS: readonly ChapterFormat[] = [json, text];

/** A format that Segue writes. */
export type WritableFormat = ChapterFormat & Required<Pick<ChapterFormat, 'write'>>;

/** Every format that Segue writes. The first with an extension is the one that the extension stands for. */
export const CHAPTER_FORMATS = [text, ...FORMATS.filter((format) => format !== text)].filter(
  (format): format is WritableFormat => format.write !== undefined,
);

const NAMES = CHAPTER_FORMATS.map(({ name }) => name).join(', ');

/** The format of this name. */
export function chapterFormat(name: string): WritableFormat {
  const format = CHAPTER_FORMATS.find((candidate) => candidate.name === name.toLowerCase());
  if (!format) throw new SegueError('usage', `There is no chapter format "${name}"; choose from ${NAMES}.`);
  return format;
}

/** The format that `name` gives, else the one that the extension of `path` stands for, else `text`. */
export function chooseChapterFormat(name?: string, path?: string): WritableFormat {
  const extension = extname(path ?? '').toLowerCase();
  if (name || !extension) return chapterFormat(name ?? 'text');
  const format = CHAPTER_FORMATS.find((candidate) => candidate.extension === extension);
  if (format) return format;
  throw new SegueError('usage', `The extension of ${path} names no chapter format; add --format (${NAMES}).`);
}

/** Writes chapters as text. Rules of the format that they can't meet go to `task.onWarning`. */
export function formatChapters(
  list: ChapterList,
  format: string,
  task: Task = {},
  previous?: string,
): string {
  const { write, holdsUntimed, name } = chapterFormat(format);
  if (!holdsUntimed) requireTimes(list, `the ${name} format`);
  return write(tidyList(list, 'the list'), task, previous);
}

/** Reads chapters in any format, recognised by content. `name` is for messages. */
export function parseChapters(source: string, name: string): ChapterList {
  const lines = source.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  for (const format of FORMATS) {
    const list = format.read?.(lines, name);
    if (list) return tidyList(list, name);
  }
  const cause = lines.trim() ? 'it has no timestamps and is in no chapter format' : 'it is empty';
  throw unreadable(name, cause, 'give lines such as "00:00 Welcome"');
}
