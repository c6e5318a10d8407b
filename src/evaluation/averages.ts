import { mean } from '../core/statistics.ts';

/** One episode's score. */
export interface ShowScore {
  show: string;
  score: number;
}

/** Gathers episodes by show, in the order in which the shows first appear. */
export function groupByShow<Episode extends { show: string }>(
  episodes: readonly Episode[],
): Map<string, Episode[]> {
  const shows = new Map<string, Episode[]>();
  for (const episode of episodes) {
    if (!shows.has(episode.show)) shows.set(episode.show, []);
    shows.get(episode.show)!.push(episode);
  }
  return shows;
}

/** Each show's scores. */
export function scoresByShow(episodes: readonly ShowScore[]): number[][] {
  return [...groupByShow(episodes).values()].map((show) => show.map(({ score }) => score));
}

/** The mean per show, then the mean over shows, so that a daily show counts as much as a monthly one. */
export function meanOverShows(episodes: readonly ShowScore[]): number {
  return mean(scoresByShow(episodes).map(mean));
}
