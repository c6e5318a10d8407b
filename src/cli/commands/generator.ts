import { Argument, type Command, InvalidArgumentError } from 'commander';
import { checkReplacing } from '../../files/atomic.ts';
import { checkWritable } from '../../files/folders.ts';
import type { Generator, GeneratorTask } from '../../papers/generator/file.ts';
import type { GeneratorOptions } from '../../papers/generator/train.ts';
import { positiveInteger, withRuntimeFlags } from '../flags.ts';
import { printResult, terminalTask } from '../terminal.ts';

function learningRate(text: string): number {
  if (Number(text) > 0 && Number(text) < 1) return Number(text);
  throw new InvalidArgumentError('Give a number between 0 and 1, such as 1e-6.');
}

function summary({ classes, training, validation, test }: Generator, output: string): string {
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  const lines = [
    `Trained ${output} on ${training.clips} clips in ${classes.length} classes.`,
    `Accuracy: ${percent(training.overall)} on those, and ${percent(validation.overall)} on the ${validation.clips} set aside.`,
  ];
  if (test)
    lines.push(
      `Test fold: ${percent(test.overall)} of ${test.clips} seconds, and ${percent(test.whole)} of ${test.sounds} whole sounds.`,
    );
  return `${lines.join('\n')}\n`;
}

export function addGeneratorCommand(program: Command): void {
  const command = program
    .command('generator')
    .description('train the network behind the sec, fpc or wc encoder')
    .addArgument(
      new Argument('<task>', 'sound events, parts of fragments, or words').choices(['sec', 'fpc', 'wc']),
    )
    .argument('<folder>', 'for sec, ESC-50 or a folder of sounds for each class; else episodes with chapters')
    .requiredOption('-o, --output <file>', 'the file to write, for --weights')
    .option('--test-fold <n>', "for sec, one of ESC's folds to leave out and test on", positiveInteger)
    .option('--jingles <folder>', "sounds for fpc's fourth class")
    .option('--epochs <n>', 'passes over the clips (default: 10 to 30; the paper: 1400)', positiveInteger)
    .option('--rate <n>', 'a constant learning rate (the paper: 1e-6)', learningRate)
    .option('--seed <n>', 'the same seed gives the same generator (default: 1)', positiveInteger)
    .option('--force', 'replace the file if it exists');
  withRuntimeFlags(command).action(
    async (name: GeneratorTask, folder: string, flags: GeneratorOptions & { force?: boolean }) => {
      await checkReplacing(flags.output, flags.force);
      await checkWritable(flags.output);
      const { trainGenerator } = await import('../../papers/generator/train.ts');
      printResult(summary(await trainGenerator(name, folder, flags, terminalTask), flags.output));
    },
  );
}
