import { type Command, InvalidArgumentError, Option } from 'commander';
import { positiveInteger, USUAL_PORT, withModelFlags } from '../flags.ts';
import { withOptionFlags } from '../option-flags.ts';
import type { ReviewFlags, ServeFlags } from '../serving.ts';

function port(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) {
    throw new InvalidArgumentError('Give a number up to 65535, or 0 for any free port.');
  }
  return Number(text);
}

function withServerFlags(command: Command): Command {
  return withModelFlags(
    command
      .option('--port <n>', `default: ${USUAL_PORT}`, port)
      .option('--host <address>', 'any but loopback needs a token in SEGUE_TOKEN', '127.0.0.1'),
  );
}

export function addServerCommands(program: Command): void {
  const review = program
    .command('review')
    .description('correct and publish chapters, in the browser')
    .argument('[input...]', 'audio, transcripts or folders; with none, drop a file on the page');
  withOptionFlags(review, 'transcript', 'language', 'encoding', 'hints', 'llm', 'titleEndpoint')
    .addOption(
      new Option(
        '-o, --output <file>',
        'the JSON chapters to open and save (default: <stem>.chapters.json)',
      ).conflicts('outDir'),
    )
    .option('--out-dir <dir>', 'open and save the chapters that a batch wrote there')
    .option('--inbox <dir>', 'where dropped files and their chapters are kept', 'segue-episodes')
    .option('--no-open', "print the address, but don't start a browser");
  withServerFlags(review).action(async (inputs: string[], flags: ReviewFlags) =>
    (await import('../serving.ts')).review(inputs, flags),
  );

  const serve = program
    .command('serve')
    .description('run the HTTP API')
    .option('--processes <n>', 'jobs at a time, which share the cores', positiveInteger, 1)
    .option('--max-upload <megabytes>', 'the largest upload', positiveInteger, 4000)
    .option('--max-queue <n>', 'the most jobs that may wait or run', positiveInteger, 32)
    .option('--cache', "keep uploads' transcripts and embeddings for later jobs (default: keep nothing)");
  withServerFlags(serve).action(async (flags: ServeFlags) => (await import('../serving.ts')).serve(flags));
}
