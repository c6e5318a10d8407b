import { join } from 'node:path';
import type { Command } from 'commander';
import type { StudyOptions } from '../../papers/study.ts';
import { withEncoderFlags } from '../encoder-flags.ts';
import { positiveInteger, withRuntimeFlags } from '../flags.ts';
import { interruption, printNote, printResult, printWarning, showProgress } from '../terminal.ts';

export function addExperimentCommand(program: Command): void {
  const command = program
    .command('experiment')
    .description("run a paper's study on episodes that have chapters")
    .argument('<study>', 'ghinassi or berlage')
    .argument('<folder>', 'the episodes, as for `segue train`')
    .option('-o, --output <folder>', 'for the report, and to resume from (default: <study>-report)')
    .option('--seeds <n>', 'how many times to train each model', positiveInteger)
    .option('--epochs <n>', 'the most passes over the episodes', positiveInteger)
    .option('--patience <n>', 'stop after so many epochs without a better validation loss', positiveInteger)
    .option('--per-show <n>', 'take at most this many episodes of each show', positiveInteger)
    .option(
      '--train-on <n>',
      'for ghinassi, train on at most this many episodes, and test on the same ones',
      positiveInteger,
    )
    .option('--units <n>', "the LSTM's units in each direction (default: the paper's)", positiveInteger)
    .option(
      '--window <n>',
      "ghinassi's near-miss window in sentences (default: a segment's seventh)",
      positiveInteger,
    )
    .option('--rejoin', "for ghinassi, split the chapters' stories by reader and join them anew each epoch")
    .option('--trials <n>', "berlage's settings to try for each row (default: 6)", positiveInteger)
    .option('--sounds <folder>', "ESC-50 or ESC-10, for berlage's sec")
    .option('--jingles <folder>', "sounds for the fourth class of berlage's fpc")
    .option('--clips <folder>', 'labelled sounds for berlage to map, in a folder for each class')
    .option('--encoders <a+b>', 'run only the rows that these can make', (text) => text.split('+'));
  withRuntimeFlags(withEncoderFlags(command)).action(
    async (study: string, folder: string, flags: Partial<StudyOptions>) => {
      const { runExperiment } = await import('../../papers/experiment.ts');
      const { reportMarkdown } = await import('../../papers/report.ts');
      const output = flags.output ?? `${study}-report`;
      const options = { ...flags, output, signal: interruption.signal, onProgress: showProgress };
      const report = await runExperiment(study, folder, options);
      report.warnings.forEach(printWarning);
      printResult(reportMarkdown(report));
      printNote(`Wrote ${join(output, 'report.html')} and report.json.`);
    },
  );
}
