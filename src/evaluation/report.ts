import { sum } from '../core/statistics.ts';
import { groupByShow, meanOverShows, type ShowScore } from './averages.ts';
import { type EpisodeScores, isErrorRate, METRICS, type Metric } from './episode-scores.ts';
import { bonferroniDunn, friedmanAlignedRanks } from './friedman.ts';
import { bootstrapInterval, type Interval, type PairedTest, pairedTest } from './resampling.ts';
import { type BinnedScores, meanBinnedScores } from './time-bins.ts';

/** A value for each metric. Titles have one only when the starts are the reference's. */
export type ByMetric<Value> = Record<Exclude<Metric, 'titleRougeL'>, Value> & { titleRougeL?: Value };

/** Means over shows, or over one show's episodes. */
export interface Summary extends ByMetric<number> {
  episodes: number;
  /** 95% bootstrap intervals; absent for a single episode. */
  intervals?: ByMetric<Interval>;
}

interface EpisodeLabel {
  episode: string;
  show: string;
  /** There was no prediction, so every score is the worst possible. */
  missing: boolean;
}

export interface ScoredEpisode extends EpisodeLabel, EpisodeScores {}

/** How one system did. */
export interface SystemReport {
  /** The file or folder of its predictions. */
  path: string;
  overall: Summary;
  /** In six-second bins, averaged as chunkseg does. */
  bins: BinnedScores;
  shows: (Summary & { show: string })[];
  episodes: (EpisodeLabel & ByMetric<number>)[];
}

/** Friedman's aligned ranks test over episodes. */
export interface RankTest {
  statistic: number;
  pValue: number;
  /** Bonferroni-Dunn, for each later system against the first. `z` is above 0 where the later one is better. */
  against: { z: number; pValue: number }[];
}

/** Titles are comparable when this share of the reference's starts was kept. A few may lie past a transcript's end. */
const KEPT_SHARE = 0.9;

function keepsStarts(episodes: readonly ScoredEpisode[]): boolean {
  const total = (count: 'kept' | 'expected'): number => sum(episodes.map(({ starts }) => starts[count]));
  return total('kept') >= KEPT_SHARE * total('expected');
}

function byMetric<Value>(withTitles: boolean, compute: (metric: Metric) => Value): ByMetric<Value> {
  const metrics = METRICS.filter((metric) => withTitles || metric !== 'titleRougeL');
  return Object.fromEntries(metrics.map((metric) => [metric, compute(metric)])) as ByMetric<Value>;
}

function column(episodes: readonly ScoredEpisode[], metric: Metric): ShowScore[] {
  return episodes.map(({ show, scores }) => ({ show, score: scores[metric] }));
}

export function reportSystem(path: string, episodes: readonly ScoredEpisode[]): SystemReport {
  const withTitles = keepsStarts(episodes);
  const summarise = (some: readonly ScoredEpisode[]): Summary => ({
    episodes: some.length,
    ...byMetric(withTitles, (metric) => meanOverShows(column(some, metric))),
    ...(some.length > 1 && {
      intervals: byMetric(withTitles, (metric) => bootstrapInterval(column(some, metric))),
    }),
  });
  return {
    path,
    overall: summarise(episodes),
    bins: meanBinnedScores(episodes.map(({ bins }) => bins)),
    shows: [...groupByShow(episodes)].map(([show, some]) => ({ show, ...summarise(some) })),
    episodes: episodes.map(({ episode, show, missing, scores }) => ({
      episode,
      show,
      missing,
      ...byMetric(withTitles, (metric) => scores[metric]),
    })),
  };
}

export function pairedTests(
  first: readonly ScoredEpisode[],
  second: readonly ScoredEpisode[],
): ByMetric<PairedTest> {
  const withTitles = keepsStarts(first) && keepsStarts(second);
  return byMetric(withTitles, (metric) => pairedTest(column(first, metric), column(second, metric)));
}

export function rankTests(systems: readonly (readonly ScoredEpisode[])[]): ByMetric<RankTest> {
  return byMetric(systems.every(keepsStarts), (metric) => {
    const sign = isErrorRate(metric) ? -1 : 1;
    const table = systems.map((episodes) => episodes.map(({ scores }) => sign * scores[metric]));
    const { statistic, pValue } = friedmanAlignedRanks(table);
    return { statistic, pValue, against: bonferroniDunn(table).map(({ z, pValue }) => ({ z, pValue })) };
  });
}
