import { existsSync, statSync } from 'node:fs';
import { extname, join, resolve } from 'node:path';
import { CHAPTER_FORMATS, chapterFormat, chooseChapterFormat } from '../../chapters/formats.ts';
import { SegueError } from '../../core/errors.ts';
import { valueAt } from '../../core/option-schema.ts';
import { isMediaPath, outlineBeside } from '../../files/episodes.ts';
import { type Job, nameOf } from '../../jobs/job.ts';
import { FolderPaces } from '../../jobs/show-pace.ts';
import { flaggedOptions, longName } from '../option-flags.ts';
import { type ChaptersFlags, isWebAddress } from './flags.ts';
import type { EpisodeInput } from './inputs.ts';
import { Planner } from './planner.ts';

/** A job, and the format for printing its chapters if it has no `output`. */
export interface PlannedJob {
  job: Job;
  format: string;
}

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

function refuse(message: string): never {
  throw new SegueError('usage', message);
}

function checkFlags(episodes: EpisodeInput[], flags: ChaptersFlags): void {
  const { transcript, output, outDir, at, embed, redis } = flags;
  if (episodes.length > 1) {
    const single = flaggedOptions('episode').find(
      ({ name, file }) => file !== 'starts' && valueAt(flags, name),
    );
    if (single) {
      const advice =
        single.name === 'outline'
          ? 'put each outline beside its episode, as <stem>.outline.md, instead'
          : 'give each transcript the stem of its recording instead';
      refuse(`${longName(single.flag)} fits one recording; ${advice}.`);
    }
    if (output) refuse(`-o names one file, and there are ${episodes.length} episodes; use --out-dir.`);
    if (at && !isFolder(at))
      refuse(`--at needs a folder of chapter files for ${episodes.length} episodes; name one.`);
  }
  if (redis && !outDir && !embed)
    refuse('--redis needs a place for the results; add --out-dir on shared storage.');
  if (output && isFolder(output)) refuse(`${output} is a folder; use --out-dir, or name a file.`);
  if (output && isMediaPath(output) && !embed)
    refuse(`${output} is a media file's name; add --embed to write a copy with chapters.`);
  const [{ source }] = episodes as [EpisodeInput];
  if (
    output &&
    [source, transcript, flags.outline].some(
      (path) => path && resolve(path) === resolve(output) && !isMediaPath(path),
    )
  ) {
    refuse(`${output} is the input; give -o another name.`);
  }
}

/** In a folder laid out like the input. If there is none, the job fails on the usual name. */
function chapterFileIn(folder: string, stem: string): string {
  const usual = join(folder, `${stem}.chapters.json`);
  const others = CHAPTER_FORMATS.map(({ extension }) => join(folder, `${stem}.chapters${extension}`));
  return [usual, ...others].find((path) => existsSync(path)) ?? usual;
}

/** An outline beside the episode outranks a show's settings, and gives way to the command line. */
async function outlineFor(
  source: string,
  { outline, at, count, detail }: ChaptersFlags,
): Promise<string | undefined> {
  return outline || (at || count || detail || isWebAddress(source) ? undefined : outlineBeside(source));
}

async function planEpisode(
  { source, stem, folder }: EpisodeInput,
  flags: ChaptersFlags,
  planner: Planner,
  paces: FolderPaces,
): Promise<PlannedJob> {
  const { outDir, at, embed } = flags;
  const { format: usualFormat, ...choices } = await planner.plan(folder);
  const copy = flags.output && isMediaPath(flags.output) ? planner.path(flags.output) : undefined;
  const file = copy ? undefined : flags.output;
  const fallback = extname(file ?? '') ? undefined : (usualFormat ?? (outDir && 'json'));
  const format = chooseChapterFormat(flags.format ?? fallback, file).name;
  const path = outDir ? join(outDir, `${stem}.chapters${chapterFormat(format).extension}`) : file;
  const outline = await outlineFor(source, flags);
  if (!(at || outline || choices.options.count || isWebAddress(source)))
    choices.options.chaptersPerHour ??= await paces.besides(source);
  const job: Job = {
    ...choices,
    input: isWebAddress(source) ? { url: source } : planner.path(source),
    startsFrom: at && planner.path(isFolder(at) ? chapterFileIn(at, stem) : at),
    outlineFrom: outline && planner.path(outline),
    output: path ? { path: planner.path(path), format } : undefined,
    embed: embed ? { copy } : undefined,
  };
  return { job, format };
}

/** Refuses two episodes that would share one chapter file. */
export function checkOutputsDiffer(pairs: [input: string, output?: string][]): void {
  const writers = new Map<string, string>();
  for (const [input, output] of pairs) {
    if (!output) continue;
    const rival = writers.get(output);
    if (rival) {
      const advice = 'name the folder that holds both, or run them with different --out-dir';
      refuse(`${rival} and ${input} would both be written to ${output}; ${advice}.`);
    }
    writers.set(output, input);
  }
}

/** A job for each episode. Whatever is wrong with the flags or a show's settings is refused here. */
export async function planJobs(episodes: EpisodeInput[], flags: ChaptersFlags): Promise<PlannedJob[]> {
  if (episodes.length === 0)
    refuse('Those are all chapter files or settings; name recordings or transcripts.');
  checkFlags(episodes, flags);
  const planner = new Planner(flags);
  const paces = new FolderPaces();
  const planned: PlannedJob[] = [];
  for (const episode of episodes) planned.push(await planEpisode(episode, flags, planner, paces));
  checkOutputsDiffer(planned.map(({ job }) => [nameOf(job), job.output?.path]));
  const unprintable =
    planned.length > 1 && !flags.outDir && !flags.embed && planned.find(({ format }) => format !== 'text');
  if (unprintable)
    refuse(`Several ${unprintable.format} documents can't share standard output; add --out-dir.`);
  return planned;
}
