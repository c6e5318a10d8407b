import { METRIC_LABELS, METRICS, type Metric } from './episode-scores.ts';
import type { Evaluation } from './evaluate.ts';
import { figure, formatPValue } from './figures.ts';
import type { Summary } from './report.ts';
import type { Interval } from './resampling.ts';
import { BIN_SECONDS } from './time-bins.ts';

const SHOW_METRICS: Metric[] = ['f1At5', 'f1At15', 'f1At30', 'countWithinTwofold', 'titleRougeL'];
const UNTIMED_SHOW_METRICS: Metric[] = ['pk', 'windowDiff', 'boundarySimilarity', 'countWithinTwofold'];

const range = ({ low, high }: Interval): string => `[${low.toFixed(2)}, ${high.toFixed(2)}]`;

/** Such as `0.362 [0.31, 0.42]`; empty where the metric doesn't apply. */
export function formatScore(summary: Summary, metric: Metric): string {
  const value = summary[metric];
  const interval = summary.intervals?.[metric];
  return value === undefined ? '' : figure(value) + (interval ? ` ${range(interval)}` : '');
}

/** Lines up columns. Cells may hold file names, whose control characters mustn't reach a terminal. */
function table(rows: string[][]): string {
  const widths = rows[0]!.map((_, column) =>
    rows.reduce((width, row) => Math.max(width, row[column]!.length), 0),
  );
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column]!)).join('  ');
  return rows
    .map((row) =>
      line(row)
        .replace(/\p{Cc}/gu, '?')
        .trimEnd(),
    )
    .join('\n');
}

function showTable({ shows, overall }: Evaluation): string {
  const metrics = ('f1At15' in overall ? SHOW_METRICS : UNTIMED_SHOW_METRICS).filter(
    (metric) => metric in overall,
  );
  const rows = shows.length > 1 ? [...shows, { ...overall, show: 'Mean over shows' }] : shows;
  return table([
    ['Show', 'Episodes', ...metrics.map((metric) => METRIC_LABELS[metric])],
    ...rows.map((row) => [row.show, `${row.episodes}`, ...metrics.map((metric) => formatScore(row, metric))]),
  ]);
}

function detailTable({ overall, bins, unit }: Evaluation): string {
  const isTimed = 'f1At15' in overall;
  const binHeading = isTimed ? `In chunkseg's ${BIN_SECONDS} s bins` : '';
  const row = (label: string, metric: Metric, binned?: number): string[] => [
    label,
    formatScore(overall, metric),
    binned === undefined ? '' : figure(binned),
  ];
  const plain = (...metrics: Metric[]): string[][] =>
    metrics.map((metric) => row(METRIC_LABELS[metric], metric));
  const inSeconds = [
    ['', 'Within 15 s', binHeading],
    row('Precision', 'precisionAt15', bins.precision),
    row('Recall', 'recallAt15', bins.recall),
    row('F1', 'f1At15', bins.f1),
    ['', '', ''],
  ];
  return table([
    ...(isTimed ? inSeconds : []),
    ['', typeof unit === 'number' ? `In units of ${unit} s` : `In ${unit}`, binHeading],
    row('Pk (an error rate)', 'pk', bins.pk),
    row('WindowDiff (an error rate)', 'windowDiff', bins.windowDiff),
    row('Boundary similarity, B', 'boundarySimilarity', bins.boundarySimilarity),
    ...plain('bPrecision', 'bRecall', 'bF1', 'winPrecision', 'winRecall', 'winF1'),
  ]);
}

function comparisonTable({ path, overall }: Evaluation, other: Evaluation['against'][number]): string {
  const rows = METRICS.flatMap((metric) => {
    const test = other.tests[metric];
    if (!test) return [];
    const sign = test.difference < 0 ? '' : '+';
    const difference = `${sign}${figure(test.difference)} ${overall.intervals ? range(test.interval) : ''}`;
    return [
      [
        METRIC_LABELS[metric],
        figure(overall[metric]!),
        figure(other.overall[metric]!),
        difference,
        formatPValue(test.pValue),
      ],
    ];
  });
  return table([['Paired test', path, other.path, 'Difference', 'p'], ...rows]);
}

function friedmanTable({ friedman, against }: Evaluation): string | undefined {
  if (!friedman) return undefined;
  const rows = METRICS.flatMap((metric) => {
    const test = friedman[metric];
    return test
      ? [[METRIC_LABELS[metric], ...[test, ...test.against].map(({ pValue }) => formatPValue(pValue))]]
      : [];
  });
  return table([['Aligned ranks', 'Friedman p', ...against.map(({ path }) => `Dunn p, ${path}`)], ...rows]);
}

export function formatEvaluation(evaluation: Evaluation): string {
  const { overall, against, episodes } = evaluation;
  const missing = episodes.filter((episode) => episode.missing).length;
  const notes = [
    missing > 0 && `No prediction for ${missing} of ${episodes.length} episodes; each gets the worst scores.`,
    overall.intervals && 'Brackets hold 95% bootstrap intervals.',
    against.length > 0 && "Each p is for these shows; a difference's interval also allows for others.",
    'f1At15' in overall &&
      overall.titleRougeL === undefined &&
      "Titles are scored only at the reference's starts; make those with `segue --at`.",
  ];
  const parts = [
    showTable(evaluation),
    detailTable(evaluation),
    ...against.map((other) => comparisonTable(evaluation, other)),
    friedmanTable(evaluation),
    notes.filter(Boolean).join('\n'),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
