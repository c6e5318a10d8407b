import type { Command } from 'commander';
import type { JoinOptions } from '../../papers/joining/join.ts';
import { duration, positiveInteger, withRuntimeFlags } from '../flags.ts';
import { printResult, terminalTask } from '../terminal.ts';

export function addJoinCommand(program: Command): void {
  const command = program
    .command('join')
    .description('join single stories into shows with chapters, to train and experiment on')
    .argument('<folder>', 'a recording of each story, with or without transcripts')
    .requiredOption('-o, --output <folder>', 'a new folder for the shows')
    .option('--length <time>', 'the length that a show should reach (default: 1h)', duration)
    .option('--shorten <time>', 'cut stories to about this length, from the middle', duration)
    .option('--jingles <folder>', 'play one of these sounds at each join')
    .option('--exclude <file>', 'leave out the stories that this names, one a line or in JSON')
    .option('--seed <n>', 'the same seed gives the same shows (default: 1)', positiveInteger);
  withRuntimeFlags(command).action(async (folder: string, flags: JoinOptions) => {
    const { joinStories } = await import('../../papers/joining/join.ts');
    const shows = await joinStories(folder, flags, terminalTask);
    const count = `${shows.length} ${shows.length === 1 ? 'show' : 'shows'}`;
    printResult(`Joined ${shows.flat().length} stories into ${count} in ${flags.output}.\n`);
  });
}
