import { basename, resolve } from 'node:path';
import { mean, sum } from '../../core/statistics.ts';
import type { ShowScore } from '../../evaluation/averages.ts';
import { meanScores } from '../../evaluation/precision-recall.ts';
import { bootstrapInterval, pairedTest } from '../../evaluation/resampling.ts';
import type { TuningLosses } from '../../features/encoder.ts';
import { hardLabels } from '../../features/labels.ts';
import { encoderNamed } from '../../features/registry.ts';
import { row as rowOf } from '../../nn/tensor.ts';
import {
  type Bars,
  percent,
  type Report,
  type Section,
  SIGNIFICANCE,
  significanceMark,
  type Table,
} from '../report.ts';
import type { Corpus } from './corpus.ts';
import type { Row } from './grid.ts';
import { PUBLISHED_DATA, PUBLISHED_TABLES } from './published.ts';
import { correlation, type EpisodeScores, scoreRuns, trueSegments } from './scores.ts';

export interface Findings {
  folder: string;
  corpus: Corpus;
  rows: Row[];
  tuning: (TuningLosses & { encoder: string; seed: number })[];
  settings: {
    seeds: number;
    units: number;
    epochs: number;
    patience: number;
    window?: number;
    rejoin?: boolean;
    trainOn?: number;
  };
}

const nameOf = ({ encoders }: Row): string => encoders.join('+');
/** The paper averages over episodes, whatever their show. */
const f1s = (scores: EpisodeScores[]): ShowScore[] => scores.map(({ f1 }) => ({ show: '', score: f1 }));

function dataTable({ folder, corpus: { episodes } }: Findings): Table {
  const segments = episodes.map(trueSegments);
  const means = [segments.map(({ length }) => length), segments.map(sum), segments.map(mean)].map(mean);
  const counts = [episodes.length, segments.flat().length].map(String);
  return {
    kind: 'table',
    title: 'Table 1: the data',
    columns: ['Data', 'Files', 'Segments', 'Segments a file', 'Sentences a file', 'Sentences a segment'],
    rows: [
      [basename(resolve(folder)), ...counts, ...means.map((value) => value.toFixed(2))],
      ...PUBLISHED_DATA,
    ],
  };
}

/** A row's scores, and how its B-F1 differs from the baseline's. */
function assess({ corpus, settings }: Findings, row: Row, baseline: Row) {
  const episodes = scoreRuns(corpus, row.runs, settings.window);
  const { difference, pValue } = pairedTest(
    f1s(episodes),
    f1s(scoreRuns(corpus, baseline.runs, settings.window)),
  );
  return {
    ...meanScores(episodes),
    interval: bootstrapInterval(f1s(episodes)),
    averagePrecision: mean(row.runs.map((run) => run.averagePrecision)),
    difference,
    pValue,
    episodes,
  };
}

function cells(row: Row, scores?: ReturnType<typeof assess>): string[] {
  const published = [1, 2].map(
    (data) => row.published?.[data as 1 | 2].map((value) => value.toFixed(1)).join(' / ') ?? '',
  );
  if (!scores) return [nameOf(row), ...published, `not run: ${row.obstacle}`];
  const { f1, precision, recall, averagePrecision, interval, difference, pValue } = scores;
  const mark = significanceMark(pValue, difference);
  const range = `${percent(interval.low)}–${percent(interval.high)}`;
  return [
    nameOf(row),
    ...published,
    percent(f1) + mark,
    range,
    ...[precision, recall, averagePrecision].map(percent),
  ];
}

/** Figure 4. An episode's last sentence has no pause after it, and is left out. */
async function correlations({ corpus }: Findings): Promise<Bars> {
  const timings = [...(await corpus.features('laf', 1))];
  const ends = timings.flatMap(([episode]) => [...hardLabels(episode).subarray(1)]);
  const withEnds = (column: number): number =>
    correlation(
      timings.flatMap(([, matrix]) =>
        Array.from({ length: matrix.dims[0]! - 1 }, (_, index) => rowOf(matrix, index)[column]!),
      ),
      ends,
    );
  return {
    kind: 'bars',
    reach: 0.5,
    title: 'Figure 4: correlation with the end of a segment',
    caption:
      'The paper finds that pauses go with boundaries in news, and much less in magazine shows; durations hardly do.',
    bars: [
      { label: 'Pause after the sentence', value: withEnds(1) },
      { label: "The sentence's duration", value: withEnds(0) },
    ],
  };
}

function tuningTable({ tuning }: Findings): Table {
  return {
    kind: 'table',
    title: 'Fine-tuning: cosine loss on the validation episodes',
    caption: 'Only a loss below the best constant cosine tells boundaries apart.',
    columns: ['Encoder', 'Seed', 'Before', 'After', 'Best constant'],
    rows: tuning.map(({ encoder, seed, before, after, constant }) => [
      encoder,
      String(seed),
      ...[before, after, constant].map((loss) => loss.toFixed(3)),
    ]),
  };
}

/** The paper's tables and chart for these runs. */
export async function writeUp(findings: Findings): Promise<Report> {
  const { corpus, rows, tuning, settings } = findings;
  const measured = rows.filter(({ runs }) => runs.length > 0);
  // The paper tests its models against both text encoders together.
  const isText = ({ encoders }: Row): boolean =>
    encoders.every((name) => encoderNamed(name).modality === 'text');
  const baseline = measured.findLast(isText) ?? measured[0]!;
  const scores = new Map(measured.map((row) => [row, assess(findings, row, baseline)]));

  const tables = PUBLISHED_TABLES.map(
    ({ title }): Table => ({
      kind: 'table',
      title,
      columns: ['Encoders', 'Paper, non-news', 'Paper, news', 'B-F1', '95% interval', 'B-P', 'B-R', 'AP'],
      rows: rows.filter(({ table }) => table === title).map((row) => cells(row, scores.get(row))),
    }),
  );
  const curves: Section = {
    kind: 'curves',
    title: 'Learning curves',
    caption: 'Focal loss on the validation episodes after each round of training, with a line for each seed.',
    charts: measured.map((row) => ({
      label: row.fusion === 'late' ? `${nameOf(row)}, late` : nameOf(row),
      lines: row.runs.map(({ losses }) => losses),
    })),
  };
  const { seeds, units, epochs, patience, window } = settings;
  const unrun = [...corpus.missing].filter(([name]) => rows.some(({ encoders }) => encoders.includes(name)));
  return {
    title: 'Ghinassi et al. 2023: multimodal topic segmentation of podcast shows',
    notes: [
      `Seeds: ${seeds}. Units a direction: ${units}. Epochs: at most ${epochs}, with a patience of ${patience}. ${corpus.splitting}`,
      `Scores are per cent, and means over the ${scores.get(baseline)!.episodes.length} episodes tested. The near-miss window is ${window ? `${window} sentences` : "a seventh of each episode's mean segment"}. The paper's columns give B-F1 / B-P / B-R on its own data; its B-P and B-R may be swapped.`,
      'AP is the average precision at the exact sentence. It needs no threshold, and so varies less between seeds than B-F1.',
      `▲ and ▼ mark a B-F1 above or below that of ${nameOf(baseline)}, at p < ${SIGNIFICANCE} in a paired test over episodes, not corrected for the number of rows.`,
      ...unrun.map(([name, reason]) => `Rows with ${name} were not run. ${reason}`),
    ],
    sections: [
      dataTable(findings),
      ...[...tables, tuningTable(findings)].filter((table) => table.rows.length > 0),
      ...(measured.some(({ encoders }) => encoders.includes('laf')) ? [await correlations(findings)] : []),
      curves,
    ],
    results: {
      settings,
      tuning,
      rows: rows.map((row) => ({ ...row, ...scores.get(row) })),
    },
  };
}
