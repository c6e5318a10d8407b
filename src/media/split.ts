import { existsSync } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { extname, join } from 'node:path';
import filenamify from 'filenamify';
import type { ChapterList } from '../core/chapter.ts';
import { messageOf, SegueError } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import { formatClock } from '../core/time.ts';
import { replaceFile } from '../files/atomic.ts';
import { systemCode } from '../files/file-error.ts';
import { withLock } from '../files/lock.ts';
import { truncateUtf8 } from './bytes.ts';
import type { Cutter } from './container.ts';
import { checkOutput } from './embed.ts';
import { MediaFile } from './media-file.ts';
import { placeChapters } from './place.ts';
import { openContainer } from './read.ts';

export interface SplitOptions extends Task {
  /** Replace files that are already in the folder. */
  force?: boolean;
}

/** Leaves room in a 255-byte name for the number and the extension. */
const MAX_NAME_BYTES = 160;

function fileName(title: string, number: number, count: number, extension: string): string {
  const prefix = String(number).padStart(Math.max(2, String(count).length), '0');
  const name = filenamify(truncateUtf8(`${prefix} ${title}`, MAX_NAME_BYTES), {
    replacement: '-',
    maxLength: 255,
  });
  return name + extension;
}

async function cutterFor(file: MediaFile, task: Task): Promise<Cutter> {
  const container = await openContainer(file);
  if (container?.openCutter) return container.openCutter(task);
  const { openCutter } = await import('./cut.ts');
  return openCutter(file, container, task);
}

async function split(
  cutter: Cutter,
  media: string,
  list: ChapterList,
  folder: string,
  options: SplitOptions,
): Promise<string[]> {
  const { duration } = cutter;
  const chapters = placeChapters(list, media, duration).filter(({ hidden }) => !hidden);
  const extension = extname(media) || cutter.extension;
  const paths = chapters.map(({ title }, index) =>
    join(folder, fileName(title, index + 1, chapters.length, extension)),
  );
  for (const output of paths) {
    if (await checkOutput(media, { output, force: options.force })) {
      throw new SegueError('usage', `A part would replace ${media} itself; choose another folder.`);
    }
  }

  if (chapters[0] && chapters[0].start >= 1) {
    const message = `The first chapter starts at ${formatClock(chapters[0].start)}, so what comes before it is in no part.`;
    options.onWarning?.({ code: 'audio-left-out', message });
  }

  const fresh = paths.filter((path) => !existsSync(path));
  try {
    for (const [index, { start, end, title }] of chapters.entries()) {
      const [number, count] = [index + 1, chapters.length];
      // Programs differ by a few frames on where a file ends, and none of those may be lost.
      const runsToEnd = number === count && end > duration - 1;
      const part = { start, end: runsToEnd ? Number.POSITIVE_INFINITY : end, title, number, count };
      await replaceFile(paths[index]!, (draft) => cutter.cut(part, draft));
    }
  } catch (error) {
    // Left in place, the first parts would make the next try refuse.
    await Promise.allSettled(fresh.map((path) => rm(path)));
    throw error;
  }
  return paths;
}

/** Cuts media into one tagged file for each chapter, without re-encoding. Returns the files' paths. */
export async function splitMedia(
  media: string,
  list: ChapterList,
  folder: string,
  options: SplitOptions = {},
): Promise<string[]> {
  if ((await stat(folder).catch(() => undefined))?.isDirectory() === false) {
    throw new SegueError('usage', `${folder} is not a folder; name a folder for the parts.`);
  }
  try {
    return await MediaFile.use(media, async (file) => {
      const cutter = await cutterFor(file, options);
      // One lock stands for all the folder's parts.
      return withLock(join(folder, 'parts'), options, () => split(cutter, media, list, folder, options));
    });
  } catch (error) {
    if (error instanceof SegueError || systemCode(error) || options.signal?.aborted) throw error;
    const message = `Can't split ${media} (${messageOf(error)}); give a whole MP3, MP4, Ogg, FLAC, WAV or WebM file.`;
    throw new SegueError('input', message, { cause: error });
  }
}
