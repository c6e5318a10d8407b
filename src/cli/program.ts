import { createRequire } from 'node:module';
import { Command } from 'commander';
import { addChapterFileCommands } from './commands/chapter-files.ts';
import { addChaptersCommand } from './commands/chapters.ts';
import { addEvalCommand } from './commands/eval.ts';
import { addExperimentCommand } from './commands/experiment.ts';
import { addGeneratorCommand } from './commands/generator.ts';
import { addJobCommands } from './commands/jobs.ts';
import { addJoinCommand } from './commands/join.ts';
import { addModelsCommand } from './commands/models.ts';
import { addSearchCommand } from './commands/search.ts';
import { addServerCommands } from './commands/server.ts';
import { addTrainCommand } from './commands/train.ts';
import { addTranscribeCommand } from './commands/transcribe.ts';
import { settleOutput } from './flags.ts';

/** Commands only declare their flags here. Each imports its code when it runs, so that starting is quick. */
export function createProgram(): Command {
  const program = new Command('segue')
    .description('Split podcasts and radio shows into titled chapters, on your own machine.')
    .version(createRequire(import.meta.url)('../../package.json').version)
    .exitOverride()
    .hook('preAction', (_, command) => settleOutput(command));
  addChaptersCommand(program);
  addTranscribeCommand(program);
  addChapterFileCommands(program);
  addServerCommands(program);
  addJobCommands(program);
  addSearchCommand(program);
  addTrainCommand(program);
  addModelsCommand(program);
  addEvalCommand(program);
  program.commandsGroup('The two papers:');
  addExperimentCommand(program);
  addJoinCommand(program);
  addGeneratorCommand(program);
  return program;
}
