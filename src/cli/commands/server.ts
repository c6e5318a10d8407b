import { type Command, InvalidArgumentError, Option } from 'commander';
import { optionsIn } from '../../core/option-schema.ts';
import { CHAPTER_OPTIONS } from '../../core/options.ts';
import { redisFlag } from '../chapters/flags.ts';
import { duration, positiveInteger, USUAL_PORT, withModelFlags } from '../flags.ts';
import { withFlagsOf, withOptionFlags } from '../option-flags.ts';
import type { ReviewFlags, ServeFlags } from '../serving.ts';

const MAX_KEEP_HOURS = 100_000;

function port(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) {
    throw new InvalidArgumentError('Give a number up to 65535, or 0 for any free port.');
  }
  return Number(text);
}

function keepTime(text: string): number {
  if (duration(text) < 1 || duration(text) > MAX_KEEP_HOURS * 3600) {
    throw new InvalidArgumentError(`Give between 1s and ${MAX_KEEP_HOURS}h.`);
  }
  return duration(text);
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
    .option('--cache', "keep uploads' transcripts and embeddings for later jobs (default: only the results)")
    .option('--data-dir <dir>', "where jobs and their results are kept (default: the system's data folder)")
    .addOption(
      new Option('--keep <time>', 'how long a job is kept after it ends')
        .argParser(keepTime)
        .default(86_400, '24h'),
    )
    .option('--allow-private', "let jobs' URLs and webhooks lead to your own network")
    .addOption(redisFlag('queue the jobs for `segue worker`, which must see --data-dir to read uploads'));
  withFlagsOf(serve, optionsIn(CHAPTER_OPTIONS, 'machine'));
  withServerFlags(serve).action(async (flags: ServeFlags) => (await import('../serving.ts')).serve(flags));
}
