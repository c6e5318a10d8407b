import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseClock } from '../core/time.ts';
import type { SegueOptions } from '../pipeline/options.ts';

/** The descriptions of flags that several commands take. */
export const HELP = {
  // Written out, so that `--help` needn't load the formats.
  format:
    'text (default), json, podlove, vtt, ffmetadata, vorbis, cue, csv, audacity, reaper, audition, youtube, spotify or apple',
  transcript: 'default: one with the same stem, else speech recognition',
  language: 'the spoken language, such as de (default: detected)',
  hints: 'show notes or a list of names, so that titles spell them right',
};

/** The port of the editor and the API, unless `--port` names another. */
export const USUAL_PORT = 4770;

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

/** Reads `90`, `90s`, `2m`, `1m30s` or `1:30` as seconds. */
export function duration(text: string): number {
  const units = /^(?=.)(?:([\d.]+)h)?(?:([\d.]+)m(?:in)?)?(?:([\d.]+)s)?$/i.exec(text);
  const seconds = units?.slice(1).reduce((sum, part) => sum * 60 + Number(part ?? 0), 0) ?? parseClock(text);
  if (seconds === undefined || Number.isNaN(seconds)) {
    throw new InvalidArgumentError('Give a length such as 90s, 2m or 1:30.');
  }
  return seconds;
}

/** Adds the flags of a command that runs models. They parse to the `SegueOptions` of the same names. */
export function withModelFlags(command: Command): Command {
  return withRuntimeFlags(command.option('--model <path>', 'a model from `segue train`'));
}

/** As `withModelFlags`, for a command that makes its own model. */
export function withRuntimeFlags(command: Command): Command {
  return command
    .option('--speech-model <name>', 'tiny, base (default), small, a name on Hugging Face, or a folder')
    .option('--threads <n>', 'cores to use (default: all that this process may)', positiveInteger)
    .addOption(new Option('--device <name>', 'where networks run').choices(['cpu', 'cuda', 'coreml', 'dml']))
    .option('--no-cache', "don't read or keep transcripts and embeddings");
}

export function segueOptions({ model, speechModel, threads, device, cache }: SegueOptions): SegueOptions {
  return { model, speechModel, threads, device, cache };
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
