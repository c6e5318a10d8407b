import { sum } from '../core/statistics.ts';
import { groupByShow, meanOverShows, type ShowScore } from './averages.ts';
import { type EpisodeScores, isErrorRate, METRICS, type Metric, TIME_METRICS } from './episode-scores.ts';
import { bonferroniDunn, friedmanAlignedRanks } from './friedman.ts';
import { bootstrapInterval, type Interval, type PairedTest, pairedTest } from './resampling.ts';
import { type BinnedScores, meanBinnedScores } from './time-bins.ts';

/**
 * A value for each metric. Titles have one only when the starts are the reference's. Where the reference is
 * sentences with no times, the metrics in seconds are absent too.
 */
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

export interface ScoredEpisode extends EpisodeLabel, EpisodeScores {
  /** The reference has no times. */
  untimed?: boolean;
  /** It or the prediction is bare labels. */
  untitled?: boolean;
}

/** How one system did. */
export interface SystemReport {
  /** The file or folder of its predictions. */
  path: string;
  overall: Summary;
  /** In six-second bins, averaged as chunkseg does. Empty where the reference has no times. */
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

/** The metrics that have a meaning for all of these systems. */
function metricsFor(...systems: (readonly ScoredEpisode[])[]): Metric[] {
  const episodes = systems.flat();
  const withTitles = systems.every(keepsStarts) && !episodes.some(({ untitled }) => untitled);
  const withTimes = !episodes.some(({ untimed }) => untimed);
  return METRICS.filter((metric) =>
    metric === 'titleRougeL' ? withTitles : withTimes || !TIME_METRICS.includes(metric),
  );
}

function byMetric<Value>(metrics: readonly Metric[], compute: (metric: Metric) => Value): ByMetric<Value> {
  return Object.fromEntries(metrics.map((metric) => [metric, compute(metric)])) as ByMetric<Value>;
}

function column(episodes: readonly ScoredEpisode[], metric: Metric): ShowScore[] {
  return episodes.map(({ show, scores }) => ({ show, score: scores[metric] }));
}

export function reportSystem(path: string, episodes: readonly ScoredEpisode[]): SystemReport {
  const metrics = metricsFor(episodes);
  const summarise = (some: readonly ScoredEpisode[]): Summary => ({
    episodes: some.length,
    ...byMetric(metrics, (metric) => meanOverShows(column(some, metric))),
    ...(some.length > 1 && {
      intervals: byMetric(metrics, (metric) => bootstrapInterval(column(some, metric))),
    }),
  });
  return {
    path,
    overall: summarise(episodes),
    bins: (metrics.includes('f1At15')
      ? meanBinnedScores(episodes.map(({ bins }) => bins))
      : {}) as BinnedScores,
    shows: [...groupByShow(episodes)].map(([show, some]) => ({ show, ...summarise(some) })),
    episodes: episodes.map(({ episode, show, missing, scores }) => ({
      episode,
      show,
      missing,
      ...byMetric(metrics, (metric) => scores[metric]),
    })),
  };
}

export function pairedTests(
  first: readonly ScoredEpisode[],
  second: readonly ScoredEpisode[],
): ByMetric<PairedTest> {
  return byMetric(metricsFor(first, second), (metric) =>
    pairedTest(column(first, metric), column(second, metric)),
  );
}

export function rankTests(systems: readonly (readonly ScoredEpisode[])[]): ByMetric<RankTest> {
  return byMetric(metricsFor(...systems), (metric) => {
    const sign = isErrorRate(metric) ? -1 : 1;
    const table = systems.map((episodes) => episodes.map(({ scores }) => sign * scores[metric]));
    const { statistic, pValue } = friedmanAlignedRanks(table);
    return { statistic, pValue, against: bonferroniDunn(table).map(({ z, pValue }) => ({ z, pValue })) };
  });
}
