// How many chapters a show's makers give an episode, read from its other episodes.
import { dirname, resolve } from 'node:path';
import { paceOfCount } from '../boundaries/pace.ts';
import { readChapters } from '../chapters/files.ts';
import type { ChapterList } from '../core/chapter.ts';
import { visible } from '../core/chapter-list.ts';
import { median } from '../core/statistics.ts';
import { episodeStem, episodesIn } from '../files/episodes.ts';

/** How many chaptered episodes make a habit, how many are enough, and how many are searched for them. */
const EPISODES = { fewest: 3, enough: 12, searched: 100 };

/** An episode's name, and a way to its chapters. */
type Listed = [name: string, read: () => Promise<ChapterList | undefined>];

function paceOfList(list: ChapterList | undefined): number | undefined {
  if (!list || list.generated || list.inReview || list.untimed) return undefined;
  const chapters = visible(list);
  const last = chapters.at(-1);
  if (!last || chapters.length < 2 || last.start <= 0) return undefined;
  // Where the list doesn't say, its last chapter is taken to be as long as the others.
  const duration = list.duration ?? last.end ?? (last.start * chapters.length) / (chapters.length - 1);
  return paceOfCount(chapters.length, duration);
}

/** The paces of the first episodes that have their makers' chapters, by the episodes' names. */
async function readPaces(episodes: Listed[]): Promise<Map<string, number>> {
  const paces = new Map<string, number>();
  for (const [name, read] of episodes.slice(0, EPISODES.searched)) {
    if (paces.size === EPISODES.enough) break;
    // Another episode's faults are for its own job to report.
    const pace = paceOfList(await read().catch(() => undefined));
    if (pace) paces.set(name, pace);
  }
  return paces;
}

/** A whole number, so that one more chaptered episode seldom makes a batch redo all the others. */
function usualPace(paces: number[]): number | undefined {
  return paces.length >= EPISODES.fewest ? Math.max(1, Math.round(median(paces))) : undefined;
}

/** A show's `chaptersPerHour`, if enough of these episodes have their makers' chapters. Give the newest first. */
export async function paceOfEpisodes(episodes: Listed[]): Promise<number | undefined> {
  if (episodes.length < EPISODES.fewest) return undefined;
  return usualPace([...(await readPaces(episodes)).values()]);
}

async function readFolder(folder: string): Promise<Map<string, number>> {
  const episodes = await episodesIn(folder).catch(() => []);
  // Names mostly sort by date or number, and a show's latest habits count.
  return readPaces(
    episodes.toReversed().flatMap(({ stem, chapters, media }): Listed[] => {
      const path = chapters ?? media;
      return path ? [[stem, () => readChapters(path)]] : [];
    }),
  );
}

/** Reads each folder's chapters once. */
export class FolderPaces {
  readonly #folders = new Map<string, Promise<Map<string, number>>>();

  /** The `chaptersPerHour` of the other episodes in this one's folder. Its own chapters never count. */
  async besides(episode: string): Promise<number | undefined> {
    const stem = resolve(episodeStem(episode));
    const folder = dirname(stem);
    if (!this.#folders.has(folder)) this.#folders.set(folder, readFolder(folder));
    const paces = await this.#folders.get(folder)!;
    return usualPace([...paces].flatMap(([other, pace]) => (other === stem ? [] : pace)));
  }
}
