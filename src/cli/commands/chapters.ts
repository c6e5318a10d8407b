import { type Command, Option } from 'commander';
import { optionsIn } from '../../core/option-schema.ts';
import { CHAPTER_OPTIONS } from '../../core/options.ts';
import { type ChaptersFlags, withBatchFlags } from '../chapters/flags.ts';
import { HELP } from '../flags.ts';
import { withFlagsOf } from '../option-flags.ts';

const EXAMPLES = `
Examples:
  segue episode.mp3                     print chapters
  segue episode.mp3 --embed             write them into the file
  segue episode.vtt -o chapters.json    from a transcript, as Podcasting 2.0 JSON
  segue archive/ --out-dir chapters/    a whole folder; run it again to do only what is new

\`segue chapters --help\` lists the flags for these.`;

export function addChaptersCommand(program: Command): void {
  const command = program
    .usage('[command] <input...> [options]')
    .addHelpText('after', EXAMPLES)
    .command('chapters', { isDefault: true })
    .description('make titled chapters (the default command)')
    .usage('<input...> [options]')
    .argument('[input...]', 'audio, video, a transcript, a folder or a URL')
    .optionsGroup('Input:');
  withFlagsOf(command, optionsIn(CHAPTER_OPTIONS, 'episode'))
    .optionsGroup('Output:')
    .option('--format <name>', HELP.format)
    .addOption(
      new Option('-o, --output <file>', 'write here, in the format of the extension').conflicts('outDir'),
    )
    .option('--out-dir <dir>', 'write DIR/<path under the input folder>/<stem>.chapters.json')
    .option('--embed', 'write the chapters into the media file (or into a copy, with -o COPY.mp3)')
    .option('--force', 'replace chapters that are already there, even edited ones');

  withBatchFlags(command).action(async (inputs: string[], flags: ChaptersFlags) => {
    if (program.args.length === 0) program.help();
    if (inputs.length === 0)
      command.error('Name a recording, a transcript, a folder or a URL, as in `segue episode.mp3`.');
    const { runChapters } = await import('../chapters/run.ts');
    const commands = program.commands.map((sibling) => sibling.name());
    await runChapters(inputs, flags, [...commands, 'help']);
  });
}
