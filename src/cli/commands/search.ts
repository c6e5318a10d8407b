import type { Command } from 'commander';
import { formatClock } from '../../core/time.ts';
import type { Hit } from '../../search/search.ts';
import { positiveInteger } from '../flags.ts';
import { withOptionFlags } from '../option-flags.ts';
import { printNote, printResult, progressBar, showStatus, terminalTask } from '../terminal.ts';

interface SearchFlags {
  limit: number;
  json?: boolean;
  outDir?: string;
  encoding?: string;
}

function describe({ episode, start, title, words, excerpt }: Hit): string {
  const heading = [episode.replace(/\p{Cc}/gu, ' '), formatClock(start), title].filter(Boolean).join('  ');
  const said = excerpt ? `  ${formatClock(excerpt.start)}  ${excerpt.text}\n` : '';
  return `${heading}\n${said}  Matches: ${words.join(', ')}\n`;
}

async function search(folder: string, words: string[], flags: SearchFlags): Promise<void> {
  const { limit, json, outDir, encoding } = flags;
  const { searchArchive } = await import('../../search/search.ts');
  const options = {
    outDir,
    encoding,
    ...terminalTask,
    onIndexing: (done: number, total: number) =>
      showStatus(`${progressBar(done / total)} Indexing ${total} episodes`),
  };
  const hits = await searchArchive(folder, options, (searcher) => searcher.find(words.join(' '), limit));
  if (json) printResult(`${JSON.stringify({ version: 1, hits }, null, 2)}\n`);
  else if (hits.length > 0) printResult(hits.map(describe).join('\n'));
  else printNote('No chapter matches.');
}

export function addSearchCommand(program: Command): void {
  const command = program
    .command('search')
    .description('list the chapters of an archive that best match some words')
    .argument('<folder>', "a batch's --out-dir, or episodes with their chapters")
    .argument('<query...>', 'words; a phrase in double quotes must be there as it is')
    .option('--limit <n>', 'the most chapters to list', positiveInteger, 10)
    .option('--json', 'print JSON, for programs')
    .option('--out-dir <dir>', "where a batch wrote the chapters of the folder's episodes");
  withOptionFlags(command, 'encoding').action(search);
}
