import { type Command, Option } from 'commander';
import { checkReplacing } from '../../files/atomic.ts';
import { checkWritable } from '../../files/folders.ts';
import type { TrainOptions, TrainResult } from '../../training/train.ts';
import { withEncoderFlags } from '../encoder-flags.ts';
import { positiveInteger, withRuntimeFlags } from '../flags.ts';
import { withOptionFlags } from '../option-flags.ts';
import { interruption, printResult, printWarning, showProgress } from '../terminal.ts';

function summary({ trainedOn, heldOut, f1, f1Before }: TrainResult, output: string): string {
  const lines = [`Trained ${output} on ${trainedOn} ${trainedOn === 1 ? 'episode' : 'episodes'}.`];
  if (f1 !== undefined) {
    const before = f1Before === undefined ? '' : `${f1Before.toFixed(3)} before, and now `;
    lines.push(`F1 at ±15 s on the ${heldOut} set aside: ${before}${f1.toFixed(3)}.`);
  }
  return `${lines.join('\n')}\n`;
}

export function addTrainCommand(program: Command): void {
  const command = program
    .command('train')
    .description('train a model on episodes that have chapters')
    .argument('<folders...>', 'episodes as ep.mp3 and/or ep.vtt, with ep.chapters.json or embedded chapters')
    .requiredOption('-o, --output <model>', 'the model file to write')
    .option('--from <model>', 'adapt this model, or `default`, and report before and after')
    .option(
      '--encoders <a+b>',
      'what the model reads, by name or as a folder of .npy features (default: minilm+cohesion+timing)',
      (text) => text.split('+'),
    )
    .option('--text-model <name>', "the text encoders' model on Hugging Face, or a folder")
    .option('--reviewer <name>', 'a larger text model, to read each likely boundary again (default: none)')
    .option('--epochs <n>', 'passes over the episodes (default: what suits their number)', positiveInteger)
    .option('--seed <n>', 'the same seed gives the same model (default: 1)', positiveInteger)
    .option('--hold-out <a,b>', 'shows to validate on (default: a fifth of the episodes)', (text) =>
      text.split(','),
    )
    .option('--per-show <n>', 'take at most this many episodes of each show', positiveInteger)
    .option('--force', 'replace the model file if it exists');
  withRuntimeFlags(withOptionFlags(command, 'encoding'))
    .optionsGroup("The papers' models:")
    .option('--preset <name>', "a paper's network, loss and threshold: ghinassi, or berlage for words")
    .addOption(
      new Option('--fusion <kind>', 'one LSTM (default), or one a modality').choices(['early', 'late']),
    )
    .option(
      '--trials <n>',
      'with a preset, try this many sizes and rates, and keep the best',
      positiveInteger,
    );
  withEncoderFlags(command).action(async (folders: string[], flags: TrainOptions & { force?: boolean }) => {
    await checkReplacing(flags.output, flags.force);
    await checkWritable(flags.output);
    const { train } = await import('../../training/train.ts');
    const result = await train(folders, {
      ...flags,
      signal: interruption.signal,
      onProgress: showProgress,
    });
    result.warnings.forEach(printWarning);
    printResult(summary(result, flags.output));
  });
}
