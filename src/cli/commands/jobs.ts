import { type Command, InvalidArgumentError, Option } from 'commander';
import type { FeedFlags } from '../chapters/feed.ts';
import { type RunnerFlags, webAddress, withBatchFlags, withRunnerFlags } from '../chapters/flags.ts';
import { duration, positiveInteger, segueOptions } from '../flags.ts';
import { machineSettings } from '../option-flags.ts';
import { interruption, printNote } from '../terminal.ts';

function lockTime(text: string): number {
  if (duration(text) < 1) throw new InvalidArgumentError('Give a second or more.');
  return duration(text);
}

function addFeedCommand(program: Command): void {
  const feed = program
    .command('feed')
    .description("chapter a podcast's episodes, and write a copy of its feed that links to them")
    .argument('<feed>', 'an RSS feed: a URL or a file')
    .requiredOption('--out-dir <dir>', 'where the chapter files and feed.xml go')
    .addOption(
      new Option('--latest <n>', 'take the newest N episodes').argParser(positiveInteger).default(10),
    )
    .addOption(new Option('--all', 'take every episode').conflicts('latest'))
    .option('--base-url <url>', 'where DIR will be served (default: beside the feed)', webAddress)
    .addOption(
      new Option('--for-training', 'only save the episodes that have chapters, for `segue train`').conflicts([
        'redis',
        'baseUrl',
      ]),
    )
    .option('--allow-private', 'let a feed file link to addresses on your own network')
    .option('--force', 'do every episode again, and replace edited chapter files');
  withBatchFlags(feed).action(async (source: string, flags: FeedFlags) => {
    const { runFeed } = await import('../chapters/feed.ts');
    await runFeed(source, flags);
  });
}

function addWorkerCommand(program: Command): void {
  const worker = program
    .command('worker')
    .description('work on the episodes that `segue --redis` queues, until SIGTERM')
    .requiredOption(
      '--redis <url>',
      'such as redis://localhost:6379; a password may be in SEGUE_REDIS_PASSWORD',
    )
    .addOption(
      new Option('--lock-time <time>', "how soon a dead worker's jobs go to another")
        .argParser(lockTime)
        .default(30, '30s'),
    );
  withRunnerFlags(worker).action(async (flags: RunnerFlags & { redis: string; lockTime: number }) => {
    const { redis, processes, lockTime } = flags;
    const options = { ...segueOptions(flags), processes, lockTime, settings: machineSettings(flags) };
    const { runWorker } = await import('../../jobs/queue/worker.ts');
    await runWorker(redis, options, { signal: interruption.signal, note: printNote });
  });
}

export function addJobCommands(program: Command): void {
  addFeedCommand(program);
  addWorkerCommand(program);
}
