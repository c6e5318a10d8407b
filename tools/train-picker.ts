// npm run train:picker -- DATA/podcasts [--hold-out SHOW,SHOW] [--keep-lexicon] [--validate]
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { writeFileAtomic } from '../src/files/atomic.ts';
import { judgePath } from '../src/titles/judge.ts';
import { CHINESE_LEXICON_PATH, LEXICON_FORMAT } from '../src/titles/model.ts';
import { describePicks } from '../src/titles/picker/picker.ts';
import { buildChineseLexicon } from './titles/chinese-lexicon.ts';
import { openTools, readTitledEpisodes } from './titles/corpus.ts';
import {
  type GradedChapter,
  type GradedEpisode,
  gradedTitles,
  readGraded,
  readLabels,
} from './titles/grades.ts';
import { writeJudge } from './titles/write-judge.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    'hold-out': { type: 'string', default: '' },
    'keep-lexicon': { type: 'boolean' },
    validate: { type: 'boolean' },
    threads: { type: 'string' },
  },
});
const [podcasts] = positionals;
if (!podcasts) {
  console.error('Name the folder of podcasts that holds german and more/chinese-coarse.');
  process.exit(2);
}
const episodes = await readLabels<GradedEpisode>('picker');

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
const chapters: GradedChapter[] = [];
for (const episode of episodes) {
  const reading = await readGraded(episode, podcasts, titles);
  chapters.push(...(await gradedTitles(episode, (wanted) => describePicks(reading, wanted))));
}
await writeJudge(judgePath('picker'), chapters, values.validate);
