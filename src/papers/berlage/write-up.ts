import type { Example } from '../../core/episode.ts';
import { Random } from '../../core/random.ts';
import { sum } from '../../core/statistics.ts';
import { figure, formatPValue } from '../../evaluation/figures.ts';
import { bonferroniDunn, friedmanAlignedRanks } from '../../evaluation/friedman.ts';
import { meanScores, type PrecisionRecall } from '../../evaluation/precision-recall.ts';
import { bootstrapInterval } from '../../evaluation/resampling.ts';
import { segmentsFromStarts } from '../../evaluation/segments.ts';
import { winPR } from '../../evaluation/windows.ts';
import { endsWithStop } from '../../transcripts/timing.ts';
import type { Generator } from '../generator/file.ts';
import { FOLDS, type StoryFolds } from '../joining/rejoin.ts';
import {
  type Bars,
  type Curves,
  percent,
  type Report,
  type Section,
  SIGNIFICANCE,
  significanceMark,
  type Table,
} from '../report.ts';
import type { Run } from './cross-validate.ts';
import { PUBLISHED_GENERATORS, type PUBLISHED_ROWS } from './published.ts';
import { hasOneReader, storyLengths } from './shows.ts';

type Row = (typeof PUBLISHED_ROWS)[number] & { obstacle?: string; runs: Run[] };

export interface Findings {
  taught: Example[];
  folds: StoryFolds;
  rows: Row[];
  generators: Generator[];
  /** The generators that came as files, and may have heard the test shows. */
  given: string[];
  maps: Section[];
  settings: { seeds: number; trials: number; epochs?: number; patience?: number; units?: number };
}

export const WINDOW = 10;
const GUESSES = 200;
const MOST_BARS = 50;

const stories = (shows: Example[]): number => sum(shows.map((show) => storyLengths(show).length));

/** A show's mean over the seeds, which are no independent samples. */
function scoreShow(show: Example, { runs }: Row): PrecisionRecall {
  const found = runs.flatMap(({ segments }) => segments.filter(([name]) => name === show.name));
  return meanScores(found.map(([, lengths]) => winPR(storyLengths(show), lengths, WINDOW)));
}

/** The score of as many boundaries as the show has, placed at random sentences. */
function randomBaseline(show: Example): PrecisionRecall {
  const words = show.transcript.sentences;
  const starts = words.flatMap(({ text }, index) => (endsWithStop(text) ? index + 1 : []));
  const lengths = storyLengths(show);
  const guess = (seed: number): number[] =>
    segmentsFromStarts(new Random(seed).shuffled(starts).slice(0, lengths.length - 1), words.length);
  return meanScores(Array.from({ length: GUESSES }, (_, seed) => winPR(lengths, guess(seed), WINDOW)));
}

function generatorTable(generators: Generator[]): Table {
  return {
    kind: 'table',
    title: 'Table 1: accuracy of the generators',
    caption:
      "Per cent of one-second clips. sec is tested on one of ESC's folds, and fpc on the test shows; the last column judges all of a sound's or a part's seconds together.",
    columns: [
      'Task',
      'Paper: classes / training / validation',
      'Classes',
      'Clips',
      'Training',
      'Validation',
      'Test',
      'Test, whole',
    ],
    rows: generators.map(({ task, classes, training, validation, test }) => [
      task,
      PUBLISHED_GENERATORS[task],
      ...[classes.length, training.clips].map(String),
      ...[training.overall, validation.overall, test?.overall, test?.whole].map(percent),
    ]),
  };
}

function classBars({ task, validation, test }: Generator): Bars {
  const { byClass } = test ?? validation;
  return {
    kind: 'bars',
    title: `${task}: ${test ? 'test' : 'validation'} accuracy by class`,
    caption:
      byClass.length > MOST_BARS
        ? `The ${MOST_BARS} classes with the most clips; report.json has all.`
        : undefined,
    bars: byClass.slice(0, MOST_BARS).map(([label, value]) => ({ label, value })),
  };
}

function searchTable(rows: Row[]): Table {
  const describe = ({ best: { settings } }: Run): string =>
    `${settings.layers} × ${settings.units}, ${settings.dropout}, ${settings.rate}`;
  return {
    kind: 'table',
    title: 'Settings that the search chose',
    caption: 'Layers × units, dropout and learning rate, for the first seed.',
    columns: ['Features', ...Array.from({ length: FOLDS }, (_, fold) => `Fold ${fold + 1}`)],
    rows: rows.map(({ name, runs }) => [name, ...runs.slice(0, FOLDS).map(describe)]),
  };
}

function learningCurves(generators: Generator[], rows: Row[]): Curves {
  return {
    kind: 'curves',
    title: 'Learning curves',
    caption:
      "The generators' validation accuracy, then the segmenters' validation loss, with a line for each fold and seed.",
    charts: [
      ...generators.map(({ task, curve }) => ({ label: `${task} generator`, lines: [curve] })),
      ...rows.map(({ name, runs }) => ({ label: name, lines: runs.map(({ best }) => best.losses) })),
    ],
  };
}

/** The paper's tables and figures for these runs. */
export function writeUp({ taught, folds, rows, generators, given, maps, settings }: Findings): Report {
  const { tested, splitting } = folds;
  const measured = rows.filter(({ obstacle }) => !obstacle);
  const scores = measured.map((row) => tested.map((show) => scoreShow(show, row)));
  const f1s = scores.map((shows) => shows.map(({ f1 }) => f1));
  const friedman = measured.length > 1 ? friedmanAlignedRanks(f1s) : undefined;
  const comparisons = friedman ? bonferroniDunn(f1s) : [];

  const cells = (shows: PrecisionRecall[]): string[] => {
    const { precision, recall, f1 } = meanScores(shows);
    const { low, high } = bootstrapInterval(shows.map((show) => ({ show: '', score: show.f1 })));
    const kinds = [true, false].map((one) =>
      shows.filter((_, index) => hasOneReader(tested[index]!) === one),
    );
    return [
      ...[precision, recall, f1].map(figure),
      `${figure(low)}–${figure(high)}`,
      ...kinds.map((kind) => (kind.length ? figure(meanScores(kind).f1) : '')),
    ];
  };
  const line = (row: Row): string[] => {
    if (row.obstacle) return [row.name, row.published, `not run: ${row.obstacle}`];
    const place = measured.indexOf(row);
    const test = comparisons.find(({ system }) => system === place);
    const mark = test && significanceMark(Math.max(test.pValue, friedman!.pValue), test.z);
    return [row.name, row.published, ...cells(scores[place]!), test ? formatPValue(test.pValue) + mark : ''];
  };
  const segmentation: Table = {
    kind: 'table',
    title: `Table 2: WinPR@${WINDOW}`,
    caption:
      "Means over the test shows. The paper's txt+wc row is inconsistent: its P and R give an F1 of 0.622.",
    columns: [
      'Features',
      'Paper: P / R / F1',
      'P',
      'R',
      'F1',
      '95% interval',
      'F1, one reader',
      'F1, other shows',
      'p',
    ],
    rows: [...rows.map(line), ['random sentences', '', ...cells(tested.map(randomBaseline)), '']],
  };

  const notes = [
    `${splitting} ${tested.length} shows are tested, ${tested.filter(hasOneReader).length} of them with one reader. Seeds: ${settings.seeds}. Settings tried for each row and fold: ${settings.trials}.`,
    taught.length > 0 &&
      `Another ${taught.length} shows of ${stories(taught)} stories train the generators, and no segmenter sees them.`,
    given.length > 0 &&
      `${given.join(' and ')} came from files: the rows hold only if none of these shows trained them.`,
    friedman &&
      `Friedman's aligned ranks test over the shows gives χ² = ${friedman.statistic.toFixed(1)}, p: ${formatPValue(friedman.pValue)}. The last column is Bonferroni-Dunn's against ${measured[0]!.name}; ▲ and ▼ mark p < ${SIGNIFICANCE} in both tests.`,
    generators.length > 0 &&
      'Where stories were joined, each join changes the recording, which flatters audio. Shows with one reader are the fairer test.',
  ];
  return {
    title: 'Berlage et al. 2020: segmenting radio shows with audio embeddings',
    notes: notes.flatMap((note) => note || []),
    sections: [
      ...(generators.length ? [generatorTable(generators)] : []),
      segmentation,
      searchTable(measured),
      ...generators.map(classBars),
      learningCurves(generators, measured),
      ...maps,
    ],
    results: {
      settings,
      taught: taught.map(({ name }) => name),
      shows: tested.map((show) => ({
        name: show.name,
        oneReader: hasOneReader(show),
        stories: storyLengths(show),
      })),
      generators: generators.map(({ weights: _, ...record }) => record),
      rows: rows.map((row) => ({ ...row, shows: scores[measured.indexOf(row)] })),
      friedman,
      comparisons,
    },
  };
}
