import type { ChapterList } from '../core/chapter.ts';
import { requireTimes, tidyList, unreadable } from '../core/chapter-list.ts';
import { SegueError } from '../core/errors.ts';
import { checkNesting } from '../core/json.ts';
import { checkPartCount, extensionOf, type ParseOptions, withoutColours } from '../core/text.ts';
import type { ChapterFormat, ChapterReader, FormatOptions } from './format.ts';
import { audacity } from './formats/audacity.ts';
import { audition } from './formats/audition.ts';
import { csv } from './formats/csv.ts';
import { cue } from './formats/cue.ts';
import { edl } from './formats/edl.ts';
import { ffmetadata } from './formats/ffmetadata.ts';
import { hindenburg } from './formats/hindenburg.ts';
import { json } from './formats/json.ts';
import { matroska } from './formats/matroska.ts';
import { notes } from './formats/notes.ts';
import { apple, spotify, youtube } from './formats/platforms.ts';
import { podlove } from './formats/podlove.ts';
import { reaper } from './formats/reaper.ts';
import { text } from './formats/text.ts';
import { vorbis } from './formats/vorbis.ts';
import { vtt } from './formats/vtt.ts';

/** In the order they are tried: the surest signatures first, and lists of timestamps last. */
const READERS: readonly ChapterReader[] = [
  json,
  podlove,
  hindenburg,
  matroska,
  vtt,
  ffmetadata,
  vorbis,
  cue,
  edl,
  reaper,
  audition,
  audacity,
  csv,
  text,
];

/** Every format that Segue writes. The first with an extension is the one that the extension stands for. */
export const CHAPTER_FORMATS: readonly ChapterFormat[] = [
  text,
  json,
  podlove,
  vtt,
  ffmetadata,
  vorbis,
  cue,
  csv,
  audacity,
  reaper,
  audition,
  edl,
  notes,
  youtube,
  spotify,
  apple,
];

const NAMES = CHAPTER_FORMATS.map(({ name }) => name).join(', ');

/** The format of this name. */
export function chapterFormat(name: string): ChapterFormat {
  const format = CHAPTER_FORMATS.find((candidate) => candidate.name === name.toLowerCase());
  if (!format) throw new SegueError('usage', `There is no chapter format "${name}"; choose from ${NAMES}.`);
  return format;
}

/** The format that `name` gives, else the one that the extension of `path` stands for, else `text`. */
export function chooseChapterFormat(name?: string, path?: string): ChapterFormat {
  const extension = extensionOf(path ?? '');
  if (name || !extension) return chapterFormat(name ?? 'text');
  const format = CHAPTER_FORMATS.find((candidate) => candidate.extension === extension);
  if (format) return format;
  throw new SegueError('usage', `The extension of ${path} names no chapter format; add --format (${NAMES}).`);
}

/** Writes chapters as text. Rules of the format that they can't meet go to `onWarning`. */
export function formatChapters(list: ChapterList, format: string, options: FormatOptions = {}): string {
  const { write, holdsUntimed, name } = chapterFormat(format);
  if (!holdsUntimed) requireTimes(list, `the ${name} format`);
  return write(tidyList(list, 'the list'), options);
}

/** Reads chapters in any format, recognised by content. `name` is for messages. */
export function parseChapters(source: string, name = 'the text', options: ParseOptions = {}): ChapterList {
  checkPartCount(source, name, { pattern: /\n|[^\S\n]+|[,;|<{[]/g, millions: 2, parts: 'words and lines' });
  // Text that was copied from a chat or a README may still have its Markdown fence.
  const lines = withoutColours(source)
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n')
    .replace(/^```\w*$/gm, '');
  if (/^\s*[[{]/.test(lines)) checkNesting(lines, name);
  for (const reader of READERS) {
    const list = reader.read(lines, name, options);
    if (list) return tidyList(list, name);
  }
  const cause = lines.trim() ? 'it has no timestamps and is in no chapter format' : 'it is empty';
  throw unreadable(
    name,
    cause,
    'give lines such as "00:00 Welcome", or a table with "start" and "title" columns',
  );
}
