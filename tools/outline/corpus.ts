// Labelled episodes with the boundary model's probabilities, for fitting and measuring what builds on them.
import type { Scored } from '../../src/boundaries/candidates.ts';
import type { Chapter } from '../../src/core/chapter.ts';
import type { Episode } from '../../src/core/episode.ts';
import { groupByShow } from '../../src/evaluation/averages.ts';
import { readLabelledFolder } from '../../src/evaluation/labelled-episodes.ts';
import { Chapterer } from '../../src/pipeline/chapterer.ts';
import { PipelineContext } from '../../src/pipeline/context.ts';
import { evenSample } from '../../src/training/examples.ts';

export interface ScoredEpisode {
  name: string;
  show: string;
  episode: Episode;
  scored: Scored;
  /** The makers' chapters. */
  reference: Chapter[];
}

export interface Corpus {
  chapterer: Chapterer;
  episodes: ScoredEpisode[];
}

/** At most `count` episodes of each show under `folder`, spread evenly over its list. */
export async function openCorpus(folder: string, count?: number): Promise<Corpus> {
  const labelled = (await readLabelledFolder(folder)).filter(
    ({ transcript, chapters }) => transcript && chapters.length > 1,
  );
  const sample = [...groupByShow(labelled).values()].flatMap((all) => evenSample(all, count));
  const context = new PipelineContext({ threads: 1 });
  const chapterer = new Chapterer(context);
  const episodes: ScoredEpisode[] = [];
  for (const { name, show, transcript, chapters } of sample) {
    const episode = await context.transcriber.episode(transcript!, {}, {});
    episodes.push({ name, show, episode, scored: await chapterer.score(episode, {}), reference: chapters });
  }
  return { chapterer, episodes };
}

/** Titles from the show's other episodes, but for those that come back in each, such as "Intro". */
export function strangersTo(episode: ScoredEpisode, all: readonly ScoredEpisode[]): string[] {
  const opening = (title: string): string => title.toLowerCase().slice(0, 7);
  const own = new Set(episode.reference.map(({ title }) => opening(title)));
  return all
    .filter((other) => other.show === episode.show && other !== episode)
    .flatMap(({ reference }) => reference.slice(1, -1).map(({ title }) => title))
    .filter((title) => title && !own.has(opening(title)));
}
