import { stat } from 'node:fs/promises';
import { basename, extname, join } from 'node:path';
import filenamify from 'filenamify';
import {
  ADTS,
  AdtsOutputFormat,
  FilePathSource,
  FLAC,
  FlacOutputFormat,
  Input,
  type InputFormat,
  MATROSKA,
  MkvOutputFormat,
  MovOutputFormat,
  MP3,
  MP4,
  Mp3OutputFormat,
  Mp4OutputFormat,
  OGG,
  OggOutputFormat,
  type OutputFormat,
  QTFF,
  WAVE,
  WavOutputFormat,
  WEBM,
  WebMOutputFormat,
} from 'mediabunny';
import type { ChapterList } from '../core/chapter.ts';
import { messageOf, SegueError } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import { formatClock } from '../core/time.ts';
import { replaceFile } from '../files/atomic.ts';
import { systemCode } from '../files/file-error.ts';
import { truncateUtf8 } from './bytes.ts';
import { cut } from './cut.ts';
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

/** Each part is of the same kind as the whole. */
const OUTPUT_FORMATS = new Map<InputFormat, () => OutputFormat>([
  [MP3, () => new Mp3OutputFormat()],
  [MP4, () => new Mp4OutputFormat({ fastStart: false })],
  [QTFF, () => new MovOutputFormat({ fastStart: false })],
  [OGG, () => new OggOutputFormat()],
  [FLAC, () => new FlacOutputFormat()],
  [WAVE, () => new WavOutputFormat()],
  [ADTS, () => new AdtsOutputFormat()],
  [WEBM, () => new WebMOutputFormat()],
  [MATROSKA, () => new MkvOutputFormat()],
]);

function fileName(title: string, number: number, count: number, extension: string): string {
  const prefix = String(number).padStart(Math.max(2, String(count).length), '0');
  const name = filenamify(truncateUtf8(`${prefix} ${title}`, MAX_NAME_BYTES), {
    replacement: '-',
    maxLength: 255,
  });
  return name + extension;
}

async function split(
  input: Input,
  media: string,
  list: ChapterList,
  folder: string,
  options: SplitOptions,
): Promise<string[]> {
  const measured = await MediaFile.use(media, async (file) => (await openContainer(file))?.duration());
  const newFormat = OUTPUT_FORMATS.get(await input.getFormat())!;
  const duration = measured ?? (await input.computeDuration());
  const chapters = placeChapters(list, media, duration).filter(({ hidden }) => !hidden);
  const extension = extname(media) || newFormat().fileExtension;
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

  // The raw tags hold the whole episode's chapters and length, which are wrong for a part.
  const { raw: _, lyrics: __, ...shared } = await input.getMetadataTags();
  const album = shared.title ?? shared.album ?? basename(media, extension);
  for (const [index, { start, end, title }] of chapters.entries()) {
    const tags = { ...shared, album, title, trackNumber: index + 1, tracksTotal: chapters.length };
    // Programs differ by a few frames on where a file ends, and none of those may be lost.
    const runsToEnd = index === chapters.length - 1 && end > duration - 1;
    const part = { start, end: runsToEnd ? Number.POSITIVE_INFINITY : end, tags };
    await replaceFile(paths[index]!, (draft) => cut(input, part, newFormat(), draft, options));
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
  const input = new Input({ source: new FilePathSource(media), formats: [...OUTPUT_FORMATS.keys()] });
  try {
    return await split(input, media, list, folder, options);
  } catch (error) {
    if (error instanceof SegueError || systemCode(error) || options.signal?.aborted) throw error;
    const message = `Can't split ${media} (${messageOf(error)}); give a whole MP3, MP4, Ogg, FLAC, WAV or WebM file.`;
    throw new SegueError('input', message, { cause: error });
  } finally {
    input.dispose();
  }
}
