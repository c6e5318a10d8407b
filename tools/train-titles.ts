// npm run train:titles -- DIR [--hold-out SHOW,SHOW] [--per-show N] [-o FILE]
import { parseArgs } from 'node:util';
import { writeFileAtomic } from '../src/files/atomic.ts';
import { TITLE_MODEL_PATH } from '../src/titles/model.ts';
import { openTools, readTitledEpisodes } from './titles/corpus.ts';
import { trainTitleModel } from './titles/train.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    'hold-out': { type: 'string', default: '' },
    'per-show': { type: 'string', default: '30' },
    threads: { type: 'string' },
    output: { type: 'string', short: 'o', default: TITLE_MODEL_PATH },
  },
});
const heldOut = values['hold-out'].split(',');
const episodes = positionals[0]
  ? await readTitledEpisodes(positionals[0], (show) => !heldOut.includes(show))
  : [];
if (episodes.length === 0) {
  console.error('Name a folder of shows, each a folder of English transcripts with their chapters.');
  process.exit(2);
}

const model = await trainTitleModel({
  episodes,
  perShow: Number(values['per-show']),
  ...openTools({ threads: Number(values.threads) || undefined }),
  onStep: (step) => console.error(step),
});
await writeFileAtomic(values.output, JSON.stringify(model));
console.error(`Wrote ${values.output}`);
