// Search: how often a maker's title finds its chapter, and how long a search of a large archive takes.
import { join } from 'node:path';
import { groupBy } from '../src/core/group.ts';
import { Random } from '../src/core/random.ts';
import { mean, median, sum } from '../src/core/statistics.ts';
import { meanOverShows } from '../src/evaluation/averages.ts';
import { searchArchive } from '../src/search/search.ts';
import { evenSample } from '../src/training/examples.ts';
import { freshCache, type Labelled, labelledIn, queriesOf, writeArchive } from '../tools/search/archive.ts';
import type { Bench } from './support/area.ts';
import { measure, segue } from './support/measure.ts';
import { printTable } from './support/table.ts';

export const onRequest = true;
export const flags = {
  only: { type: 'string' },
  queries: { type: 'string', default: 'Infinity' },
  hours: { type: 'string', default: '2000' },
} as const;

async function benchRecall(episodes: Labelled[], most: number, work: string): Promise<void> {
  const folder = await writeArchive(join(work, 'dev'), episodes);
  const all = queriesOf(episodes);
  const queries: { show: string; title: string; rank: number; score: number }[] = [];
  await searchArchive(
    folder,
    { cacheFolder: await freshCache(join(work, 'dev-cache')) },
    async (searcher) => {
      for (const { show, title, isAnswer } of evenSample(all, most)) {
        const rank = (await searcher.find(title, 5)).findIndex(isAnswer);
        queries.push({ show, title, rank, score: Number(rank >= 0) });
      }
    },
  );
  // A title that many chapters share, such as "Intro", names no one place.
  const shared = new Set(
    groupBy(all, ({ title }) => title.toLowerCase()).flatMap((same) =>
      same.length > 1 ? same.map(({ title }) => title) : [],
    ),
  );
  const unique = queries.filter(({ title }) => !shared.has(title));
  printTable(
    "A maker's title as the query, over all of dev at once",
    Object.entries({ 'All titles': queries, 'Titles that name one chapter': unique }).map(([name, rows]) => ({
      Queries: name,
      Count: rows.length,
      'First, %': 100 * mean(rows.map(({ rank }) => Number(rank === 0))),
      'In the first five, %': 100 * mean(rows.map(({ score }) => score)),
      'The same, by show': 100 * meanOverShows(rows),
    })),
  );
}

async function benchSpeed(episodes: Labelled[], hours: number, work: string): Promise<void> {
  // The last start stands for the length, so the archive is somewhat longer than it is said to be.
  const hoursOf = (some: Labelled[]): number =>
    sum(some.map(({ chapters }) => chapters.at(-1)!.start)) / 3600;
  const chosen: Labelled[] = [];
  while (hoursOf(chosen) < hours) chosen.push(episodes[chosen.length % episodes.length]!);
  const folder = await writeArchive(join(work, 'large'), chosen);
  const cache = await freshCache(join(work, 'cache'));
  const search = (query: string) => measure(segue('search', folder, '--', query), { SEGUE_CACHE_DIR: cache });

  const indexing = await search('index');
  const titles = new Random(1).shuffled(chosen.flatMap(({ chapters }) => chapters.map(({ title }) => title)));
  const runs = [];
  for (const title of titles.slice(0, 9)) runs.push(await search(title));
  printTable('The whole command', [
    {
      Hours: hoursOf(chosen),
      Episodes: chosen.length,
      'Indexing, CPU s': indexing.cpuSeconds,
      'Indexing, MB': indexing.megabytes,
      'Search, median s': median(runs.map(({ seconds }) => seconds)),
      'Median CPU s': median(runs.map(({ cpuSeconds }) => cpuSeconds)),
      'Most CPU s': Math.max(...runs.map(({ cpuSeconds }) => cpuSeconds)),
    },
  ]);
}

export async function run({ data, work, flags: { only, hours, queries: most } }: Bench): Promise<void> {
  if (!data) throw new Error('This benchmark needs --data.');
  const dev = await labelledIn(join(data, 'podcasts/dev'));
  if (only !== 'speed') await benchRecall(dev, Number(most), work);
  if (only !== 'recall')
    await benchSpeed([...dev, ...(await labelledIn(join(data, 'podcasts/train')))], Number(hours), work);
}
