import { readdir } from 'node:fs/promises';
import { basename, dirname, extname } from 'node:path';
import type { Command } from 'commander';
import type { ChapterList } from '../../core/chapter.ts';
import { SegueError } from '../../core/errors.ts';
import { formatClock } from '../../core/time.ts';
import { duration, HELP } from '../flags.ts';
import { withOptionFlags } from '../option-flags.ts';
import { printResult, terminalTask } from '../terminal.ts';

interface OutputFlags {
  output?: string;
  force?: boolean;
  encoding?: string;
}

interface ReadingFlags {
  encoding?: string;
  /** The episode's length, or the media that tells it. */
  duration?: number;
  media?: string;
}

/** Refuses a file that has none. */
export async function readSomeChapters(
  path: string,
  { encoding, duration, media }: ReadingFlags,
  advice = 'make some with `segue chapters`',
): Promise<ChapterList> {
  const { readChapters, readChaptersFor } = await import('../../chapters/files.ts');
  const options = { ...terminalTask, encoding };
  const list = await (media
    ? readChaptersFor(media, path, options)
    : readChapters(path, { ...options, duration }));
  if (list.chapters.length === 0)
    throw new SegueError('input', `${path} has no chapters that Segue can read; ${advice}.`);
  return list;
}

/** The input if that is media, else the media with its stem, else the name that an MP3 of it would have. */
async function mediaOf(input: string): Promise<string> {
  const { isMediaPath, stemOf } = await import('../../files/episodes.ts');
  if (isMediaPath(input)) return input;
  const stem = stemOf(input).replace(/\.chapters$/i, '');
  const names = await readdir(dirname(input)).catch(() => []);
  const beside = names.filter((name) => isMediaPath(name) && stemOf(name) === basename(stem));
  return stem + (beside.length === 1 ? extname(beside[0]!) : '.mp3');
}

async function convert(
  input: string,
  flags: OutputFlags & { format?: string; duration?: number },
): Promise<void> {
  const { lengthOf, writeChapters } = await import('../../chapters/files.ts');
  const { chooseChapterFormat, formatChapters } = await import('../../chapters/formats.ts');
  const format = chooseChapterFormat(flags.format, flags.output).name;
  const media = await mediaOf(input);
  const length = flags.duration ?? (await lengthOf(media));
  const found = await readSomeChapters(input, { ...flags, duration: length });
  const lastStart = found.chapters.at(-1)!.start;
  if (flags.duration !== undefined && flags.duration <= lastStart) {
    const cause = `The last chapter in ${input} starts at ${formatClock(lastStart)}`;
    throw new SegueError('usage', `${cause}; give a longer --duration, such as 52:10.`);
  }
  const known = flags.duration ?? found.duration ?? length;
  const list = { ...found, duration: known && known > lastStart ? known : found.duration };
  if (flags.output)
    await writeChapters(flags.output, list, { ...terminalTask, media, format, force: flags.force });
  else printResult(formatChapters(list, format, { ...terminalTask, media }));
}

async function embed(media: string, chapters: string, flags: OutputFlags): Promise<void> {
  const { checkEmbedding, embedChapters } = await import('../../media/embed.ts');
  const options = { ...terminalTask, ...flags };
  await checkEmbedding(media, options);
  await embedChapters(media, await readSomeChapters(chapters, { ...flags, media }), options);
}

async function split(
  media: string,
  chapters: string | undefined,
  flags: { outDir: string; force?: boolean; encoding?: string },
): Promise<void> {
  const { splitMedia } = await import('../../media/split.ts');
  const list = await (chapters
    ? readSomeChapters(chapters, { ...flags, media })
    : readSomeChapters(media, flags, 'name a chapter file after it'));
  const paths = await splitMedia(media, list, flags.outDir, { ...terminalTask, force: flags.force });
  printResult(`${paths.join('\n')}\n`);
}

export function addChapterFileCommands(program: Command): void {
  withOptionFlags(program.command('convert'), 'encoding')
    .description('write chapters in another format')
    .argument('<input>', 'a chapter file, show notes with timestamps, or media with chapters')
    .option('--format <name>', HELP.format)
    .option('-o, --output <file>', 'write here, in the format of its extension')
    .option('--duration <length>', "the episode's length, where the last chapter ends", duration)
    .option('--force', 'replace the output file')
    .action(convert);

  withOptionFlags(program.command('embed'), 'encoding')
    .description('put chapters into a media file')
    .argument('<media>', 'MP3, M4A, M4B, MP4, Opus, Ogg Vorbis, FLAC or WAV')
    .argument('<chapters>', 'anything that `segue convert` reads')
    .option('-o, --output <file>', 'write a copy, and leave the media as it is')
    .option('--force', "replace a person's chapters in the media, or the output file")
    .action(embed);

  withOptionFlags(program.command('split'), 'encoding')
    .description('cut media into one file for each chapter, without re-encoding')
    .argument('<media>', 'audio or video')
    .argument('[chapters]', 'anything that `segue convert` reads (default: the chapters in the media)')
    .requiredOption('--out-dir <folder>', 'where the parts go')
    .option('--force', 'replace files that are in the folder')
    .action(split);
}
