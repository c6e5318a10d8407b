// npm run bench -- outline --data DIR [--folder podcasts/dev] [--episodes N] [--reworded FILE]
// Gives Segue the makers' titles as an outline: as they are, and spoilt as real outlines are.
// FILE is JSON: for some episodes, by name, their titles in other words.
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { Random } from '../src/core/random.ts';
import { mean, sum } from '../src/core/statistics.ts';
import { meanOverShows } from '../src/evaluation/averages.ts';
import { boundaryF1 } from '../src/evaluation/boundaries.ts';
import { type Corpus, openCorpus, type ScoredEpisode, strangersTo } from '../tools/outline/corpus.ts';
import { slugOf } from '../tools/outline/examples.ts';
import type { Area, Bench } from './support/area.ts';
import { printTable, type Row } from './support/table.ts';

export const onRequest = true;

export const flags: Area['flags'] = {
  folder: { type: 'string', default: 'podcasts/dev' },
  episodes: { type: 'string', default: '12' },
  reworded: { type: 'string' },
};

/** An outline's line. One with no start is false. */
interface Line {
  title: string;
  start?: number;
}

/** Nothing leaves the episode out, and no lines give it no outline. */
type Outliner = (episode: ScoredEpisode, random: Random) => Line[] | undefined;

function spoilt(episode: ScoredEpisode, all: ScoredEpisode[], random: Random): Line[] {
  const { reference } = episode;
  const dropped = random.shuffled(reference).slice(0, Math.round(reference.length / 5));
  const lines: Line[] = reference.filter((chapter) => !dropped.includes(chapter));
  for (const title of random.shuffled(strangersTo(episode, all)).slice(0, 2))
    lines.splice(random.below(lines.length + 1), 0, { title });
  return lines;
}

function swapped({ reference }: ScoredEpisode, random: Random): Line[] {
  const [one = 0, other = one] = random.shuffled([...reference.keys()].slice(1, -1));
  return reference.with(one, reference[other]!).with(other, reference[one]!);
}

async function measure({ chapterer, episodes }: Corpus, outliner: Outliner): Promise<Row> {
  const random = new Random(1);
  const results: { show: string; truth: number[]; starts: number[]; seconds: number; hours: number }[] = [];
  const items: { isFalse: boolean; isPlaced: boolean; isRight: boolean; confidence: number }[] = [];
  for (const each of episodes) {
    const lines = outliner(each, random)?.filter(({ title }) => title);
    if (!lines) continue;
    // A link tells an item from another of the same title.
    const outline = lines.map(({ title }, index) => ({ title, url: `${index}` }));
    const before = process.cpuUsage();
    const chapters = await chapterer.draft(
      each.episode,
      each.scored,
      lines.length > 0 ? { outline } : {},
      {},
    );
    const seconds = sum(Object.values(process.cpuUsage(before))) / 1e6;
    const [truth, starts] = [each.reference, chapters].map((list) => list.map(({ start }) => start));
    results.push({
      show: each.show,
      truth: truth!,
      starts: starts!,
      seconds,
      hours: each.episode.transcript.duration / 3600,
    });
    for (const [index, { start = Number.NaN }] of lines.entries()) {
      const chapter = chapters.find(({ url }) => url === `${index}`);
      const isRight = chapter !== undefined && Math.abs(chapter.start - start) <= 15;
      items.push({
        isFalse: Number.isNaN(start),
        isPlaced: Boolean(chapter),
        isRight,
        confidence: chapter?.confidence ?? 0,
      });
    }
  }
  const share = (
    some: typeof items,
    test: (item: (typeof items)[0]) => boolean | number,
  ): number | undefined => (some.length > 0 ? mean(some.map((item) => Number(test(item)))) : undefined);
  const f1 = (tolerance: number): number =>
    meanOverShows(
      results.map(({ show, truth, starts }) => ({ show, score: boundaryF1(truth, starts, tolerance) })),
    );
  const placed = items.filter(({ isPlaced }) => isPlaced);
  return {
    Episodes: results.length,
    ...{ 'F1@5': f1(5), 'F1@15': f1(15), 'F1@30': f1(30) },
    'True items left out': share(
      items.filter(({ isFalse }) => !isFalse),
      ({ isPlaced }) => !isPlaced,
    ),
    'False items left out': share(
      items.filter(({ isFalse }) => isFalse),
      ({ isPlaced }) => !isPlaced,
    ),
    'Placed within 15 s': share(placed, ({ isRight }) => isRight),
    'Mean confidence': share(placed, ({ confidence }) => confidence),
    'Core-seconds an hour':
      sum(results.map(({ seconds }) => seconds)) / sum(results.map(({ hours }) => hours)),
  };
}

export async function run({ data, flags }: Bench): Promise<void> {
  if (!data) throw new Error('Name the folder that holds the labelled shows with --data.');
  const corpus = await openCorpus(resolve(data, `${flags.folder}`), Number(flags.episodes));
  const reworded: Record<string, string[]> | undefined =
    flags.reworded && JSON.parse(await readFile(`${flags.reworded}`, 'utf8'));
  const outliners: Record<string, Outliner> = {
    None: () => [],
    "The makers' titles": ({ reference }) => reference,
    ...(reworded && {
      Reworded: ({ name, reference }) =>
        reworded[name]?.map((title, index) => ({ title, start: reference[index]!.start })),
    }),
    'A fifth dropped, two false ones added': (episode, random) => spoilt(episode, corpus.episodes, random),
    'Two swapped': swapped,
    'Slugs of three words': ({ reference }) =>
      reference.map(({ start, title }) => ({ start, title: slugOf(title, 3) })),
  };
  const rows: Row[] = [];
  for (const [Outline, outliner] of Object.entries(outliners))
    rows.push({ Outline, ...(await measure(corpus, outliner)) });
  printTable('Outlines, as the mean over shows', rows);
  await corpus.chapterer.dispose();
}
