// Outlines to learn from: makers' titles, spoilt as real outlines are.
import { join } from 'node:path';
import type { Chapter } from '../../src/core/chapter.ts';
import { Random } from '../../src/core/random.ts';
import { readText } from '../../src/files/text.ts';
import { type Features, isStock, type Match, Matcher } from '../../src/outline/features.ts';
import type { Grid } from '../../src/outline/grid.ts';
import { type Corpus, type ScoredEpisode, strangersTo } from './corpus.ts';

/** False items of each kind that are kept ready for an episode. */
const FALSE_ITEMS = 12;
/** The share of outlines in which a false item stands in place of a true one. */
const REPLACED = 0.35;

export interface TrainingEpisode {
  matcher: Matcher;
  /** The point of the grid at which each of the makers' chapters starts. */
  points: number[];
  /** Of the makers' titles, of slugs made from them, and of the same in other words. */
  titles: Match[];
  slugs: Match[];
  reworded?: Match[];
  /** Of titles from the show's other episodes, and from other shows. */
  strangers: Match[];
  foreigners: Match[];
}

/** The first point of a segment, and the point at which it ends. */
type Segment = [start: number, end: number];

export interface Example {
  features: Features;
  /** The true segments of each item, and last those of the gaps. */
  truth: Segment[][];
}

/** A title's two or three longest words in capitals, as a running order might have it. */
export function slugOf(title: string, words: number): string {
  const all = title.match(/[\p{L}\p{N}]+/gu) ?? [title];
  const longest = all.toSorted((left, right) => right.length - left.length).slice(0, words);
  return [...new Set(all.filter((word) => longest.includes(word)))].join(' ').toUpperCase();
}

/** By `show/episode`, the makers' titles in other words. A language model wrote them. */
async function readRewordings(): Promise<Map<string, string[]>> {
  const lines = (await readText(join(import.meta.dirname, 'reworded.tsv'))).trim().split('\n');
  return new Map(lines.map((line) => line.split('\t')).map(([name, ...titles]) => [name!, titles]));
}

/** Makers' times are some seconds off, so of the points near one, a likely boundary is meant. */
function pointsOf(reference: readonly Chapter[], { times, probabilities }: Grid): number[] {
  let previous = -1;
  return reference.map(({ start }) => {
    const merits = probabilities.map((probability, point) =>
      point > previous ? Math.log(probability + 0.01) / 2 - ((times[point]! - start) / 8) ** 2 : -Infinity,
    );
    previous = start <= 5 && previous < 0 ? 0 : merits.lastIndexOf(Math.max(...merits));
    return previous;
  });
}

export async function toTrainingEpisodes({ chapterer, episodes }: Corpus): Promise<TrainingEpisode[]> {
  const random = new Random(1);
  const rewordings = await readRewordings();
  const result: TrainingEpisode[] = [];
  const foreignTitles = ({ show, reference }: ScoredEpisode): string[] =>
    episodes
      .filter((other) => other.show !== show)
      .map((other) => other.reference[other.reference.length >> 1]!.title)
      .filter((title) => title && !reference.some((chapter) => chapter.title === title));
  for (const episode of episodes) {
    const { name, scored } = episode;
    const reference = episode.reference
      .map((chapter, index) => ({ ...chapter, reworded: rewordings.get(name)?.[index] }))
      .filter(({ start, title }) => title && start < scored.transcript.duration);
    const matcher = await Matcher.for(scored, await chapterer.meaningsOf(episode.episode, {}));
    const match = (titles: string[]): Promise<Match[]> => matcher.match(titles.map((title) => ({ title })));
    const matchSome = (titles: string[]): Promise<Match[]> =>
      match(random.shuffled(titles).slice(0, FALSE_ITEMS));
    result.push({
      matcher,
      points: pointsOf(reference, matcher.grid),
      titles: await match(reference.map(({ title }) => title)),
      slugs: await match(reference.map(({ title }) => slugOf(title, 2 + random.below(2)))),
      reworded: rewordings.has(name) ? await match(reference.map(({ reworded }) => reworded!)) : undefined,
      strangers: await matchSome(strangersTo(episode, episodes)),
      foreigners: await matchSome(foreignTitles(episode)),
    });
  }
  return result;
}

const pickFrom =
  (random: Random) =>
  <Value>(...values: Value[]): Value =>
    values[random.below(values.length)]!;

function drawFalseItems({ strangers, foreigners }: TrainingEpisode, random: Random): Match[] {
  return random.shuffled(strangers.length > 4 && random.below(3) > 0 ? strangers : foreigners);
}

/** The episode's own outline, in one of its wordings, with titles left out and false ones added. */
export function drawExample(episode: TrainingEpisode, random: Random): Example {
  const { matcher, points, titles, slugs, reworded = titles } = episode;
  const pick = pickFrom(random);
  const [dropped, matches] = [pick(0, 0, 0, 0.1, 0.2, 0.4), pick(titles, titles, reworded, reworded, slugs)];
  // A plan seldom lists the intro, the adverts or the sign-off.
  const listsStock = pick(true, true, false);
  // A late story takes the place of one that the plan still lists.
  const replaced = random.uniform() < REPLACED ? 1 + random.below(points.length) : -1;
  const end = matcher.grid.sentences.length;
  const gaps: Segment[] = points[0]! > 0 ? [[0, points[0]!]] : [];
  const listed: { match: Match; truth: Segment[] }[] = [];
  points.forEach((point, index) => {
    const segment: Segment = [point, points[index + 1] ?? end];
    if (segment[1] === point) return;
    const isLeftOut = random.uniform() < dropped || (!listsStock && isStock(titles[index]!));
    const isLastChance = listed.length === 0 && segment[1] === end;
    if (index === replaced) listed.push({ match: pick(...episode.foreigners), truth: [] });
    if (index === replaced || (isLeftOut && !isLastChance)) gaps.push(segment);
    else listed.push({ match: matches[index]!, truth: [segment] });
  });
  for (const match of drawFalseItems(episode, random).slice(0, pick(0, 0, 1, 2)))
    listed.splice(random.below(listed.length + 1), 0, { match, truth: [] });
  // A recogniser mishears names, and a title may name its subject in words that nobody says.
  const unheard = matches === episode.reworded ? 0 : pick(0, 0, 0, 0.4);
  const heard = listed.map(({ match }) => ({
    ...match,
    terms: match.terms.map((term) => (random.uniform() < unheard ? { ...term, times: [] } : term)),
  }));
  return { features: matcher.features(heard), truth: [...listed.map(({ truth }) => truth), gaps] };
}

/** A few of the episode's own topics in order, or else topics of other episodes. There may be none. */
export function drawList(episode: TrainingEpisode, isOwn: boolean, random: Random): Match[] {
  const { titles, slugs, reworded = titles } = episode;
  const pick = pickFrom(random);
  const all = isOwn ? pick(titles, reworded, reworded, slugs) : drawFalseItems(episode, random);
  const kept = random.shuffled(all).slice(0, Math.min(titles.length, pick(1, 2, 3, 5, 8, FALSE_ITEMS)));
  return all.filter((match) => kept.includes(match) && !isStock(match));
}
