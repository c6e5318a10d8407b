import { type Command, InvalidArgumentError } from 'commander';
import { positiveInteger } from './flags.ts';

function namedFile(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, file] = /^([\w-]+)=(.+)$/.exec(text) ?? [];
  if (!name || !file) throw new InvalidArgumentError('Give an encoder and a file, as in xvec=model.ckpt.');
  return { ...earlier, [name]: file };
}

/** Adds the flags that set encoders up for training. They parse to the options of the same names. */
export function withEncoderFlags(command: Command): Command {
  return command
    .option('--weights <encoder=file>', "an encoder's weights; give it once for each", namedFile)
    .option(
      '--pairs <n>',
      'the most pairs of sentences that top learns from (default: 2000)',
      positiveInteger,
    )
    .option('--frozen-layers <n>', "how many of top's layers don't learn (default: all but 2)", (text) =>
      text === '0' ? 0 : positiveInteger(text),
    );
}
