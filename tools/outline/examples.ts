import { Random } from '../../src/core/random.ts';
import { Matcher } from '../../src/outline/features.ts';
import { type Corpus, type ScoredEpisode, strangersTo } from './corpus.ts';
import type { TrainingEpisode } from './fit.ts';

/** False items that are kept ready for each episode. */
const STRANGERS = 12;

/** A title's two or three longest words in capitals, as a running order might have it. */
export function slugOf(title: string, words: number): string {
  const all = title.match(/[\p{L}\p{N}]+/gu) ?? [title];
  const longest = all.toSorted((left, right) => right.length - left.length).slice(0, words);
  return [...new Set(all.filter((word) => longest.includes(word)))].join(' ').toUpperCase();
}

export async function toTrainingEpisodes({ chapterer, episodes }: Corpus): Promise<TrainingEpisode[]> {
  const random = new Random(1);
  const result: TrainingEpisode[] = [];
  const foreignTitles = ({ show, reference }: ScoredEpisode): string[] =>
    random
      .shuffled(episodes.filter((other) => other.show !== show))
      .map((other) => other.reference[other.reference.length >> 1]!.title)
      .filter((title) => title && !reference.some((chapter) => chapter.title === title));
  for (const episode of episodes) {
    const { scored } = episode;
    const reference = episode.reference.filter(
      ({ start, title }) => title && start < scored.transcript.duration,
    );
    const matcher = await Matcher.for(scored, await chapterer.meaningsOf(episode.episode, {}));
    const match = (titles: string[]) => matcher.match(titles.map((title) => ({ title })));
    result.push({
      matcher,
      reference,
      titles: await match(reference.map(({ title }) => title)),
      slugs: await match(reference.map(({ title }) => slugOf(title, 2 + random.below(2)))),
      strangers: await match(random.shuffled(strangersTo(episode, episodes)).slice(0, STRANGERS)),
      foreigners: await match(foreignTitles(episode).slice(0, STRANGERS)),
    });
  }
  return result;
}
