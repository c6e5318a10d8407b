import { type Command, InvalidArgumentError, Option } from 'commander';
import { optionsIn } from '../../core/option-schema.ts';
import { CHAPTER_OPTIONS } from '../../core/options.ts';
import { positiveInteger, withModelFlags } from '../flags.ts';
import { flaggedOptions, keysOf, type OptionFlags, withFlagsOf } from '../option-flags.ts';

/** The flags of any command that runs many jobs. */
export interface RunnerFlags extends OptionFlags {
  processes?: number;
}

/** What a show's `segue.json` parses to. */
export interface ShowFlags extends OptionFlags {
  format?: string;
}

/** The flags that `segue chapters` and `segue feed` share. */
export interface BatchFlags extends RunnerFlags, ShowFlags {
  outDir?: string;
  force?: boolean;
  redis?: string;
}

export interface ChaptersFlags extends BatchFlags {
  output?: string;
  embed?: boolean;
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
  withModelFlags(command.optionsGroup('Models:'));
  return withFlagsOf(command, optionsIn(CHAPTER_OPTIONS, 'machine'))
    .optionsGroup('Many episodes:')
    .option('--processes <n>', 'episodes at a time (default: one a core, as memory allows)', positiveInteger);
}

/** With a queue, whatever belongs to a machine is each worker's to set. */
export function redisFlag(help: string): Option {
  return new Option('--redis <url>', help).conflicts([
    'processes',
    ...flaggedOptions('machine').flatMap(keysOf),
  ]);
}

export function withBatchFlags(command: Command): Command {
  withFlagsOf(command.optionsGroup('Chapters:'), optionsIn(CHAPTER_OPTIONS, 'show', 'batch'));
  return withRunnerFlags(command).addOption(
    redisFlag('queue the episodes for `segue worker`, and follow them'),
  );
}
