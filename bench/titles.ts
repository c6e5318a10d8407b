// Titles at the makers' starts, against the makers' titles. `title-grades` measures what matters more.
import { join } from 'node:path';
import { Random } from '../src/core/random.ts';
import { mean, sum } from '../src/core/statistics.ts';
import type { Transcript } from '../src/core/transcript.ts';
import { groupByShow, meanOverShows } from '../src/evaluation/averages.ts';
import { rougeL } from '../src/evaluation/rouge.ts';
import { Segue } from '../src/pipeline/segue.ts';
import { best } from '../src/titles/counts.ts';
import { kindOfTitle } from '../tools/kinds/makers.ts';
import { openTools, readTitledEpisodes, type TitledEpisode } from '../tools/titles/corpus.ts';
import type { Bench } from './support/area.ts';
import { timeCall } from './support/measure.ts';
import { printTable, type Row } from './support/table.ts';

export const onRequest = true;
export const flags = {
  /** The folder under `podcasts`. */
  set: { type: 'string', default: 'dev' },
  'per-show': { type: 'string' },
  /** Strips capitals and punctuation first, as automatic captions do. */
  captions: { type: 'boolean' },
  threads: { type: 'string' },
} as const;

interface Titled {
  show: string;
  pairs: { makers: string; written: string }[];
}

function asCaptions(transcript: Transcript): Transcript {
  const sentences = transcript.sentences.map((sentence) => ({
    ...sentence,
    text: sentence.text.toLowerCase().replace(/[.,?!;:"“”]+(?=\s|$)|["“]/g, ''),
  }));
  return { ...transcript, sentences };
}

function rouge(episodes: Titled[], topicsOnly: boolean): number {
  return meanOverShows(
    episodes.flatMap(({ show, pairs }) => {
      const scored = pairs.filter(({ makers }) => !(topicsOnly && kindOfTitle(makers)));
      const score = mean(scored.map(({ makers, written }) => rougeL(makers, written)));
      return scored.length > 0 ? { show, score } : [];
    }),
  );
}

function titleRow(show: string, episodes: Titled[]): Row {
  return {
    Show: show,
    Chapters: sum(episodes.map(({ pairs }) => pairs.length)),
    'ROUGE-L': rouge(episodes, false),
    'Topics only': rouge(episodes, true),
  };
}

/** With no cache, and with the sentences embedded, as finding the boundaries leaves them. */
async function timeAnHour(episodes: TitledEpisode[], threads?: number): Promise<void> {
  const { transcript, chapters } = best(episodes, 1, (one) => -Math.abs(one.transcript.duration - 3600))[0]!;
  const { titles } = openTools({ threads, cache: false });
  const episode = { transcript };
  const segments = chapters.map(({ start }) => ({ start }));
  await titles.read(episode, [0], undefined, {});
  const seconds = await timeCall(() => titles.write(episode, segments, {}, {}), 1);
  await titles.dispose();
  printTable('Speed, loading included', [
    { Minutes: transcript.duration / 60, Chapters: chapters.length, Seconds: seconds },
  ]);
}

export async function run({ data, flags: given }: Bench): Promise<void> {
  if (!data) throw new Error('The titles benchmark needs --data.');
  const threads = Number(given.threads) || undefined;
  const all = await readTitledEpisodes(join(data, 'podcasts', String(given.set)), () => true);
  const episodes = [...groupByShow(all).values()].flatMap((own) =>
    new Random(1).shuffled(own).slice(0, Number(given['per-show'] ?? Infinity)),
  );
  await timeAnHour(episodes, threads);

  await using segue = await Segue.load({ threads });
  const titled: Titled[] = [];
  for (const { show, chapters, transcript } of episodes) {
    const at = chapters.map(({ start }) => start);
    const result = await segue.chapters(given.captions ? asCaptions(transcript) : transcript, { at });
    const written = new Map(result.chapters.map(({ start, title }) => [start, title]));
    titled.push({
      show,
      pairs: chapters.map(({ start, title }) => ({ makers: title, written: written.get(start)! })),
    });
  }
  printTable('Titles', [
    ...[...groupByShow(titled)].map(([show, own]) => titleRow(show, own)),
    titleRow('Mean', titled),
  ]);
}
