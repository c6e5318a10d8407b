import type { Command } from 'commander';
import { defaultCacheFolder } from '../../files/cache-folder.ts';
import type { SegueOptions } from '../../pipeline/options.ts';
import { segueOptions, withModelFlags } from '../flags.ts';
import { printResult, terminalTask } from '../terminal.ts';

const store = () => import('../../pipeline/model-store.ts');

async function printStore(): Promise<void> {
  const folder = defaultCacheFolder();
  const items = await (await store()).listStore(folder);
  const lines = items.map(
    ({ name, bytes }) =>
      `${Math.ceil(bytes / 1e6)
        .toString()
        .padStart(6)} MB  ${name}\n`,
  );
  printResult(items.length > 0 ? `In ${folder}:\n${lines.join('')}` : `Nothing is kept in ${folder}.\n`);
}

export function addModelsCommand(program: Command): void {
  const models = program
    .command('models')
    .description('list, download or clear the models kept on this machine');
  models.command('list', { isDefault: true }).description('show what is kept, and where').action(printStore);

  const download = models
    .command('download')
    .description('fetch the models now, so that later runs need no network')
    .option('--language <code>', 'the language of the episodes', 'en');
  withModelFlags(download).action(async (flags: SegueOptions & { language: string }) => {
    await (await store()).fillStore(segueOptions(flags), flags.language, terminalTask);
    await printStore();
  });

  models
    .command('clear')
    .description('delete the downloaded models, and all that is cached of episodes')
    .option('--results', 'keep the models')
    .action(async ({ results }: { results?: boolean }) => {
      await (await store()).clearStore(defaultCacheFolder(), { keepModels: results });
      await printStore();
    });
}
