import { stat } from 'node:fs/promises';
import type { ChapterList } from '../core/chapter.ts';
import { describeChapters } from '../core/chapter-list.ts';
import { SegueError } from '../core/errors.ts';
import type { ParseOptions } from '../core/text.ts';
import { holdsData, writeFileAtomic } from '../files/atomic.ts';
import { isMediaPath } from '../files/episodes.ts';
import { withLock } from '../files/lock.ts';
import { type ReadOptions, readText } from '../files/text.ts';
import { MediaFile } from '../media/media-file.ts';
import { openContainer, readEmbedded } from '../media/read.ts';
import type { FormatOptions } from './format.ts';
import { chooseChapterFormat, formatChapters, parseChapters } from './formats.ts';

export interface WriteChaptersOptions extends Omit<FormatOptions, 'previous'> {
  /** Default: the one that the path's extension stands for. */
  format?: string;
  /** Replace a file that is already there. */
  force?: boolean;
}

/** Reads a chapter file in any format, or the chapters embedded in media (which may be none). */
export async function readChapters(
  path: string,
  options: ReadOptions & ParseOptions = {},
): Promise<ChapterList> {
  // Only a real file can be looked into first: what is read from a pipe is gone.
  const isFile = (await stat(path).catch(() => undefined))?.isFile();
  const embedded = isFile ? await readEmbedded(path) : undefined;
  return (
    embedded ??
    (isFile && isMediaPath(path)
      ? { chapters: [] }
      : parseChapters(await readText(path, options), path, options))
  );
}

/** Throws what `writeChapters` would for this path and these options, so that slow work needn't start. */
export async function checkChapterFile(path: string, options: WriteChaptersOptions = {}): Promise<void> {
  if (isMediaPath(path)) {
    throw new SegueError('usage', `${path} names media, not a chapter file; embed the chapters instead.`);
  }
  chooseChapterFormat(options.format, path);
  if (options.force || !(await holdsData(path))) return;
  const list = await readChapters(path).catch(() => undefined);
  const contents = list ? `holds ${describeChapters(list.chapters)}` : 'exists';
  throw new SegueError('exists', `${path} already ${contents}; add --force to replace it.`);
}

/** Writes a chapter file atomically. It replaces nothing without `force`. */
export async function writeChapters(
  path: string,
  list: ChapterList,
  options: WriteChaptersOptions = {},
): Promise<void> {
  await withLock(path, options, async () => {
    await checkChapterFile(path, options);
    const { name } = chooseChapterFormat(options.format, path);
    const previous = (await holdsData(path)) ? await readText(path).catch(() => undefined) : undefined;
    await writeFileAtomic(path, formatChapters(list, name, { ...options, previous }), () =>
      checkChapterFile(path, options),
    );
  });
}

/** Seconds, if `path` is media that can hold chapters. Whatever is wrong with it is reported where it is used. */
export async function lengthOf(path: string): Promise<number | undefined> {
  if (!isMediaPath(path)) return undefined;
  const measuring = MediaFile.use(path, async (file) => (await openContainer(file))?.duration());
  return (await measuring.catch(() => undefined)) || undefined;
}

/** Reads the chapters in `path` that are meant for `episode`. If that is media, its length settles doubtful times. */
export async function readChaptersFor(
  episode: string,
  path: string,
  options: ReadOptions,
): Promise<ChapterList> {
  return readChapters(path, { ...options, duration: await lengthOf(episode) });
}
