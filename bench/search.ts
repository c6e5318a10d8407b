// Search: how often a maker's title finds its chapter, and how long a search of a large archive takes.
import { mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { readChapters } from '../src/chapters/files.ts';
import { formatChapters } from '../src/chapters/formats.ts';
import type { Chapter } from '../src/core/chapter.ts';
import { visible } from '../src/core/chapter-list.ts';
import { groupBy } from '../src/core/group.ts';
import { Random } from '../src/core/random.ts';
import { mean, median, sum } from '../src/core/statistics.ts';
import { meanOverShows } from '../src/evaluation/averages.ts';
import { findEpisodes } from '../src/files/episodes.ts';
import { searchArchive } from '../src/search/search.ts';
import type { Bench } from './support/area.ts';
import { measure, segue } from './support/measure.ts';
import { printTable } from './support/table.ts';

export const onRequest = true;
export const flags = { only: { type: 'string' }, hours: { type: 'string', default: '2000' } } as const;

interface Labelled {
  show: string;
  transcript: string;
  chapters: Chapter[];
}

async function labelledIn(folder: string): Promise<Labelled[]> {
  const episodes: Labelled[] = [];
  for (const { stem, transcript, chapters } of await findEpisodes(folder)) {
    if (!transcript || !chapters) continue;
    episodes.push({
      show: basename(dirname(stem)),
      transcript,
      chapters: visible(await readChapters(chapters)),
    });
  }
  return episodes;
}

/** Each episode is named by its index, and has its makers' starts with no titles. */
async function writeArchive(folder: string, episodes: Labelled[]): Promise<string> {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  for (const [index, { transcript, chapters }] of episodes.entries()) {
    const untitled = chapters.map(({ start }) => ({ start, title: '' }));
    await symlink(transcript, join(folder, `${index}.vtt`));
    await writeFile(join(folder, `${index}.chapters.json`), formatChapters({ chapters: untitled }, 'json'));
  }
  return folder;
}

async function benchRecall(episodes: Labelled[], work: string): Promise<void> {
  const folder = await writeArchive(join(work, 'dev'), episodes);
  const queries = await searchArchive(folder, { cacheFolder: work }, (find) =>
    episodes.flatMap(({ show, chapters }, index) =>
      chapters.map(({ start, title }) => {
        const rank = find(title, 5).findIndex((hit) => hit.episode === `${index}` && hit.start === start);
        return { show, title, rank, score: Number(rank >= 0) };
      }),
    ),
  );
  // A title that many chapters share, such as "Intro", names no one place.
  const unique = groupBy(queries, ({ title }) => title.toLowerCase()).flatMap((same) =>
    same.length === 1 ? same : [],
  );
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
  await rm(join(work, 'cache'), { recursive: true, force: true });
  const search = (query: string) =>
    measure(segue('search', folder, '--', query), { SEGUE_CACHE_DIR: join(work, 'cache') });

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

export async function run({ data, work, flags: { only, hours } }: Bench): Promise<void> {
  if (!data) throw new Error('This benchmark needs --data.');
  const dev = await labelledIn(join(data, 'podcasts/dev'));
  if (only !== 'speed') await benchRecall(dev, work);
  if (only !== 'recall')
    await benchSpeed([...dev, ...(await labelledIn(join(data, 'podcasts/train')))], Number(hours), work);
}
