import type { Command } from 'commander';
import { optionsIn, pickOptions } from '../core/option-schema.ts';
import { SEGUE_OPTIONS, type SegueOptions } from '../core/options.ts';
import { COUNT, SECONDS } from '../core/value-types.ts';
import { parserFor, withFlagsOf } from './option-flags.ts';

/** The descriptions of flags that several commands take. */
export const HELP = {
  // Written out, so that `--help` needn't load the formats.
  format:
    'text (default), json, podlove, vtt, ffmetadata, vorbis, cue, csv, audacity, reaper, audition, edl, notes, youtube, spotify or apple',
};

/** The port of the editor and the API, unless `--port` names another. */
export const USUAL_PORT = 4770;

export const positiveInteger = parserFor(COUNT);
export const duration = parserFor(SECONDS);

/** Adds the flags of a command that runs models. */
export function withModelFlags(command: Command): Command {
  return withFlagsOf(command, optionsIn(SEGUE_OPTIONS));
}

/** As `withModelFlags`, for a command that makes its own model. */
export function withRuntimeFlags(command: Command): Command {
  return withFlagsOf(
    command,
    optionsIn(SEGUE_OPTIONS).filter(({ name }) => name !== 'model'),
  );
}

export function segueOptions(flags: SegueOptions): SegueOptions {
  return pickOptions(SEGUE_OPTIONS, flags);
}

/** The commands whose result is text, which they print unless they are given a file. */
const PRINTING = ['chapters', 'transcribe', 'convert'];

/** Reads `-o -` as standard output. Elsewhere it refuses `-`, and the empty name that an unset variable leaves. */
export function settleOutput(command: Command): void {
  const { output, embed } = command.opts();
  if (output === '-' && !embed && PRINTING.includes(command.name()))
    command.setOptionValue('output', undefined);
  for (const [name, flag] of Object.entries({ output: '-o', outDir: '--out-dir' })) {
    const value = command.getOptionValue(name);
    if (value === '') command.error(`${flag} is empty; give it a path.`);
    if (value === '-') command.error(`This result can't go to standard output; give ${flag} a path.`);
  }
}
