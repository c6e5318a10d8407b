import { type Command, InvalidArgumentError, Option } from 'commander';
import { SegueError } from '../../core/errors.ts';
import type { ChapterOptions, Detail, SegueOptions } from '../../pipeline/options.ts';
import { duration, HELP, positiveInteger, withModelFlags } from '../flags.ts';

export const DETAILS: readonly Detail[] = ['coarse', 'normal', 'fine'];

/** The flags of any command that runs many jobs. */
export interface RunnerFlags extends SegueOptions {
  processes?: number;
  titleEndpoint?: string;
  titleModel?: string;
}

/** The flags that a show's `segue.json` may hold. */
export interface ShowFlags {
  format?: string;
  chapters?: number;
  detail?: Detail;
  minLength?: number;
  language?: string;
  hints?: string;
  model?: string;
  speechModel?: string;
}

/** The flags that `segue chapters` and `segue feed` share. */
export interface BatchFlags extends RunnerFlags, ShowFlags {
  outDir?: string;
  force?: boolean;
  redis?: string;
}

export interface ChaptersFlags extends BatchFlags {
  transcript?: string;
  output?: string;
  embed?: boolean;
  at?: string;
}

export function webAddress(text: string): string {
  if (!isWebAddress(text) || !URL.canParse(text))
    throw new InvalidArgumentError('Give an http or https URL.');
  return text;
}

export function isWebAddress(text: string): boolean {
  return /^https?:\/\//i.test(text);
}

/** Reads `de`, `de-AT` or `German` as `de`. It is no flag parser, as its module is slow to load. */
export async function spokenLanguage(text: string): Promise<string> {
  const { requireLanguage } = await import('../../transcripts/language.ts');
  return requireLanguage(text);
}

export function withRunnerFlags(command: Command): Command {
  return withModelFlags(command.optionsGroup('Models:'))
    .option('--title-endpoint <url>', 'send the text to this OpenAI-compatible API for titles', webAddress)
    .option('--title-model <name>', "the endpoint's model; a key comes from SEGUE_TITLE_API_KEY")
    .optionsGroup('Many episodes:')
    .option('--processes <n>', 'episodes at a time (default: one a core, as memory allows)', positiveInteger);
}

export function withBatchFlags(command: Command): Command {
  command
    .optionsGroup('Chapters:')
    .addOption(new Option('--chapters <n>', 'make this many').argParser(positiveInteger).conflicts('detail'))
    .addOption(new Option('--detail <level>', 'make fewer or more than normal').choices(DETAILS))
    .option('--min-length <time>', 'the shortest chapter, such as 90s or 2m', duration)
    .option('--language <code>', HELP.language)
    .option('--hints <file>', HELP.hints);
  const onWorkers = ['processes', 'threads', 'device', 'titleEndpoint', 'titleModel'];
  return withRunnerFlags(command).addOption(
    new Option('--redis <url>', 'queue the episodes for `segue worker`, and follow them').conflicts(
      onWorkers,
    ),
  );
}

export function titleEndpointOf({
  titleEndpoint: url,
  titleModel: model,
}: RunnerFlags): ChapterOptions['titleEndpoint'] {
  if (url && model) return { url, model, apiKey: process.env.SEGUE_TITLE_API_KEY };
  if (url || model)
    throw new SegueError('usage', '--title-endpoint and --title-model go together; give both.');
  return undefined;
}
