import { groupBy } from '../core/group.ts';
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
  return new Map(groupBy(episodes, ({ show }) => show).map((own) => [own[0]!.show, own]));
}

/** Each show's scores. */
export function scoresByShow(episodes: readonly ShowScore[]): number[][] {
  return [...groupByShow(episodes).values()].map((show) => show.map(({ score }) => score));
}

/** The mean per show, then the mean over shows, so that a daily show counts as much as a monthly one. */
export function meanOverShows(episodes: readonly ShowScore[]): number {
  return mean(scoresByShow(episodes).map(mean));
}
