// npm run train:judges -- DATA/podcasts [--keep-writer] [--validate]
// Fits the judges of the writer's titles and of quotations.
import { parseArgs } from 'node:util';
import { judgePath } from '../src/titles/judge.ts';
import { describeQuotations } from '../src/titles/quotation.ts';
import { gistOf } from '../src/titles/titles.ts';
import { readWriter, Writer } from '../src/titles/writer/writer.ts';
import { openTools } from './titles/corpus.ts';
import {
  type GradedChapter,
  type GradedEpisode,
  gradedChapter,
  gradedTitles,
  readGraded,
  readLabels,
} from './titles/grades.ts';
import { writeJudge } from './titles/write-judge.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { 'keep-writer': { type: 'boolean' }, validate: { type: 'boolean' }, threads: { type: 'string' } },
});
const [podcasts] = positionals;
if (!podcasts) {
  console.error('Name the folder of podcasts that holds train and more.');
  process.exit(2);
}

const { machine, titles } = openTools({ threads: Number(values.threads) || undefined });
const writer = new Writer(await readWriter(), machine);
const written: GradedChapter[] = [];
const quoted: GradedChapter[] = [];
for (const episode of await readLabels<GradedEpisode>('judge')) {
  const reading = await readGraded(episode, podcasts, titles);
  if (!values['keep-writer'])
    written.push(...(await gradedTitles(episode, (wanted) => writer.describe(reading, wanted, {}))));
  for (const [key, grades] of Object.entries(episode.quotations ?? {})) {
    const index = Number(key);
    const drafts = Object.keys(episode.chapters[index]!).map((text) => gistOf(text, reading.episode).stems);
    quoted.push(
      gradedChapter(episode, describeQuotations(reading, index, drafts), ({ place }) => grades[place]),
    );
  }
}
await writer.dispose();
if (!values['keep-writer']) await writeJudge(judgePath('writer'), written, values.validate);
await writeJudge(judgePath('quotations'), quoted, values.validate);
