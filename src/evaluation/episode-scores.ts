import type { Chapter } from '../core/chapter.ts';
import { mean } from '../core/statistics.ts';
import { boundaryF1, boundaryScores, matchTimes, scoredStarts } from './boundaries.ts';
import { boundarySimilarity, nearMissWindow } from './boundary-similarity.ts';
import { rougeL } from './rouge.ts';
import type { Segments } from './segments.ts';
import { type BinnedScores, binnedScores } from './time-bins.ts';
import { pk, windowDiff, winPR } from './windows.ts';

/** Each metric's name in tables, by its name in JSON. */
export const METRIC_LABELS = {
  f1At5: 'F1@5',
  f1At15: 'F1@15',
  f1At30: 'F1@30',
  precisionAt15: 'P@15',
  recallAt15: 'R@15',
  countWithinTwofold: 'Count within 2×',
  titleRougeL: 'Title ROUGE-L',
  boundarySimilarity: 'B',
  bPrecision: 'B-P',
  bRecall: 'B-R',
  bF1: 'B-F1',
  winPrecision: 'WinP',
  winRecall: 'WinR',
  winF1: 'WinPR F1',
  pk: 'Pk',
  windowDiff: 'WindowDiff',
} as const;

export type Metric = keyof typeof METRIC_LABELS;

export const METRICS = Object.keys(METRIC_LABELS) as Metric[];

/** Those that compare times. */
export const TIME_METRICS: readonly Metric[] = ['f1At5', 'f1At15', 'f1At30', 'precisionAt15', 'recallAt15'];

/** Whether lower is better. */
export function isErrorRate(metric: Metric): boolean {
  return metric === 'pk' || metric === 'windowDiff';
}

/** The windows of the metrics that count units. */
export interface WindowOptions {
  /** Boundary similarity's near-miss window. Default: a seventh of the episode's mean segment length. */
  nearMiss?: number;
  /** WinPR's k. Default: 10. */
  winprK?: number;
}

/** What an episode's predictions are scored against. */
export interface Reference {
  chapters: readonly Chapter[];
  duration: number;
  /** Cuts the episode's units at these times. */
  segment: (starts: readonly number[]) => Segments;
}

export interface EpisodeScores {
  scores: Record<Metric, number>;
  bins: BinnedScores;
  /** How many starts the reference has, and how many of them the prediction repeats. */
  starts: { expected: number; kept: number };
}

/** Formats that keep whole seconds move a start by up to this much. */
const ROUNDING_SECONDS = 1;

export function scoreEpisode(
  { chapters, duration, segment }: Reference,
  predicted: readonly Chapter[],
  { nearMiss, winprK }: WindowOptions = {},
): EpisodeScores {
  const truths = scoredStarts(chapters.map(({ start }) => start));
  const guesses = scoredStarts(predicted.map(({ start }) => start));
  const segments = [segment(truths), segment(guesses)] as const;
  const at15 = boundaryScores(truths, guesses, 15);
  const b = boundarySimilarity(...segments, nearMiss ?? nearMissWindow(segments[0]));
  const win = winPR(...segments, winprK);
  const countRatio = (guesses.length + 1) / (truths.length + 1);
  return {
    scores: {
      f1At5: boundaryF1(truths, guesses, 5),
      f1At15: at15.f1,
      f1At30: boundaryF1(truths, guesses, 30),
      precisionAt15: at15.precision,
      recallAt15: at15.recall,
      countWithinTwofold: Number(countRatio >= 0.5 && countRatio <= 2),
      titleRougeL: mean(chapters.map(({ start, title }) => rougeL(title, titleAt(predicted, start)))),
      boundarySimilarity: b.similarity,
      bPrecision: b.precision,
      bRecall: b.recall,
      bF1: b.f1,
      winPrecision: win.precision,
      winRecall: win.recall,
      winF1: win.f1,
      pk: pk(...segments),
      windowDiff: windowDiff(...segments),
    },
    bins: binnedScores(truths, guesses, duration),
    starts: { expected: truths.length, kept: matchTimes(truths, guesses, ROUNDING_SECONDS).length },
  };
}

/** The title that shows at `time`. The first chapter's also covers anything before it. */
function titleAt(chapters: readonly Chapter[], time: number): string {
  return (chapters.findLast(({ start }) => start < time + ROUNDING_SECONDS) ?? chapters[0])?.title ?? '';
}

/** For an episode with no prediction: the worst of every score, so that skipping one never pays. */
export const WORST_SCORES: EpisodeScores = {
  scores: Object.fromEntries(METRICS.map((metric) => [metric, Number(isErrorRate(metric))])) as Record<
    Metric,
    number
  >,
  bins: { precision: 0, recall: 0, f1: 0, pk: 1, windowDiff: 1, boundarySimilarity: 0 },
  starts: { expected: 0, kept: 0 },
};
