// npm run train:picker -- DATA/podcasts [--hold-out SHOW,SHOW] [--keep-lexicon]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { writeFileAtomic } from '../src/files/atomic.ts';
import { CHINESE_LEXICON_PATH, LEXICON_FORMAT } from '../src/titles/model.ts';
import { describePicks, PICKER_FORMAT, PICKER_PATH } from '../src/titles/picker/picker.ts';
import { buildChineseLexicon } from './titles/chinese-lexicon.ts';
import { openTools, readTitledEpisodes } from './titles/corpus.ts';
import { fitJudge, type GradedEpisode, gradedTitles } from './titles/fit-judge.ts';
import { readJsonLines } from './titles/grades.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    'hold-out': { type: 'string', default: '' },
    'keep-lexicon': { type: 'boolean' },
    threads: { type: 'string' },
  },
});
const [podcasts] = positionals;
if (!podcasts) {
  console.error('Name the folder of podcasts that holds german and more/chinese-coarse.');
  process.exit(2);
}
const episodes = await readJsonLines<GradedEpisode>(join(import.meta.dirname, 'titles/labels/picker.jsonl'));

if (!values['keep-lexicon']) {
  const heldOut = values['hold-out'].split(',');
  const titled = await readTitledEpisodes(
    join(podcasts, 'more/chinese-coarse'),
    (show) => !heldOut.includes(show),
  );
  // The judge would overrate a lexicon that had seen the graded chapters' own titles.
  const graded = new Set(episodes.map(({ episode }) => join(podcasts, `${episode}.vtt`)));
  const lexicon = buildChineseLexicon(titled.filter(({ path }) => !graded.has(path)));
  await writeFileAtomic(CHINESE_LEXICON_PATH, JSON.stringify({ format: LEXICON_FORMAT, ...lexicon }));
  console.error(`Wrote ${CHINESE_LEXICON_PATH}`);
}

const { titles } = openTools({ threads: Number(values.threads) || undefined });
const chapters = await gradedTitles(episodes, podcasts, titles, { describe: describePicks });
console.error(`The judge learns from ${chapters.flat().length} titles of ${chapters.length} chapters.`);
await writeFileAtomic(
  PICKER_PATH,
  JSON.stringify({ format: PICKER_FORMAT, judge: fitJudge(chapters.flat()) }),
);
console.error(`Wrote ${PICKER_PATH}`);
