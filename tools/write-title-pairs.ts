// npm run train:title-pairs -- DIR -o PAIRS.json
import { parseArgs } from 'node:util';
import { writeFileAtomic } from '../src/files/atomic.ts';
import { readTitleModel } from '../src/titles/model.ts';
import { readTitledEpisodes } from './titles/corpus.ts';
import { makePairs } from './titles/pairs.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { output: { type: 'string', short: 'o', default: 'title-pairs.json' } },
});
const episodes = positionals[0] ? await readTitledEpisodes(positionals[0], () => true) : [];
if (episodes.length === 0) {
  console.error('Name a folder of shows, each a folder of English transcripts with their chapters.');
  process.exit(2);
}
const pairs = [...makePairs(episodes, (await readTitleModel()).lexicon)];
await writeFileAtomic(values.output, JSON.stringify(pairs));
console.error(`Wrote ${pairs.length} pairs to ${values.output}`);
