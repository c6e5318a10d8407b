// npm run bench -- papers --data FOLDER --report DIR --rows A,B+C [--twins NAME,NAME] [--repeats N]
// [--txt FILE] [--sec FILE]
// Repeats rows of a finished `segue experiment` in PyTorch, on the same splits and seeds.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startsAbove } from '../src/boundaries/decode.ts';
import type { Example } from '../src/core/episode.ts';
import { mean, median } from '../src/core/statistics.ts';
import type { ShowScore } from '../src/evaluation/averages.ts';
import { bootstrapInterval, pairedTest } from '../src/evaluation/resampling.ts';
import { winPR } from '../src/evaluation/windows.ts';
import { Encoders } from '../src/features/encoders.ts';
import { MINILM } from '../src/features/sentence-encoder.ts';
import { asWords, withoutOpening } from '../src/features/words.ts';
import { segmentsFound, type Run as WordRun } from '../src/papers/berlage/cross-validate.ts';
import { storyLengths } from '../src/papers/berlage/shows.ts';
import { WINDOW } from '../src/papers/berlage/write-up.ts';
import type { Run as SentenceRun } from '../src/papers/ghinassi/grid.ts';
import { splitsOf } from '../src/papers/ghinassi/recordings.ts';
import { averagePrecision, scoreEpisode } from '../src/papers/ghinassi/scores.ts';
import { storyFolds } from '../src/papers/joining/rejoin.ts';
import { encodedSplit, encodeRow, type RowFeatures, untrainedModel } from '../src/papers/segmenting.ts';
import type { Split } from '../src/papers/split.ts';
import { PipelineContext } from '../src/pipeline/context.ts';
import { readEncoderWeights } from '../src/training/encoder-weights.ts';
import { readExamples } from '../src/training/examples.ts';
import { PRESETS } from '../src/training/presets.ts';
import { float32Roberta } from './papers/roberta.ts';
import {
  DEPARTURES,
  type Departure,
  HABITS,
  inLockstep,
  type Job,
  LOCKSTEP,
  type Outcome,
  type Paper,
  runSegue,
  runTwin,
} from './papers/twin.ts';
import type { Area, Bench } from './support/area.ts';
import { printTable, type Row } from './support/table.ts';

export const onRequest = true;

export const flags: Area['flags'] = {
  /** The study's output folder. `--data` is the folder that it read. */
  report: { type: 'string' },
  rows: { type: 'string' },
  /** Names from `twinsOf`. Without any, the two sides are only compared step for step. */
  twins: { type: 'string' },
  /** How many times to train Segue and each twin on the same splits, from other seeds. */
  repeats: { type: 'string' },
  /** The files that the study had as `--weights`. */
  txt: { type: 'string' },
  sec: { type: 'string' },
};

interface Twin {
  departures: Departure[];
  /** Where `rob` is to come from Transformers, in float32. */
  roberta?: { unitLength: boolean };
  /** In place of the study's. */
  patience?: number;
}

/** From Segue's way to the paper's. */
function twinsOf(paper: Paper): Record<string, Twin> {
  const without = (...dropped: Departure[]): Departure[] =>
    DEPARTURES[paper].filter((departure) => !dropped.includes(departure));
  const whole = without(...HABITS, 'crops');
  const { patience } = PRESETS[paper].recipe;
  return {
    same: { departures: without() },
    'torch-start': { departures: without('scaled start') },
    shuffled: { departures: without('drawn') },
    usual: { departures: without(...HABITS) },
    patient: { departures: without(...HABITS), patience },
    whole: { departures: whole },
    float32: { departures: whole, roberta: { unitLength: true } },
    unscaled: { departures: whole, roberta: { unitLength: false } },
    // Raw features learn slowly, and a shortened patience would stop them before they began.
    plain: { departures: [], roberta: { unitLength: false }, patience },
  };
}

interface Results {
  settings: { epochs?: number; patience?: number; window?: number; rejoin?: boolean; trainOn?: number };
  /** The shows that Berlage's generators learned from. */
  taught?: string[];
  rows: { encoders: string[]; fusion?: string; runs: (SentenceRun | WordRun)[] }[];
}

/** One of Segue's runs, and how to score the twin's in the same way. */
interface Trained {
  seed: number;
  split: Split;
  losses: number[];
  f1s: number[];
  averagePrecision?: number;
  score(episode: Example, scores: number[]): number;
}

/** The split, once it is known to be the one that the run tested on. */
function matching(split: Split, tested: [name: string, found: number[]][]): Split {
  if (split.test.map(({ name }) => name).join() !== tested.map(([name]) => name).join())
    throw new Error("The study tested other episodes. It can't be repeated if it used --per-show.");
  return split;
}

function trained(run: SentenceRun | WordRun, episodes: Example[], settings: Results['settings']): Trained {
  const { seed } = run;
  if ('starts' in run) {
    const split = matching(splitsOf(episodes, settings).split(seed), run.starts);
    const f1 = (episode: Example, starts: number[]): number =>
      scoreEpisode(episode, starts, settings.window).f1;
    return {
      seed,
      split,
      losses: run.losses,
      averagePrecision: run.averagePrecision,
      f1s: run.starts.map(([, starts], index) => f1(split.test[index]!, starts)),
      score: (episode, scores) => f1(episode, startsAbove(scores, PRESETS.ghinassi.design.decoder.threshold)),
    };
  }
  const split = matching(storyFolds(episodes).split(run.fold, seed), run.segments);
  const f1 = (show: Example, lengths: number[]): number => winPR(storyLengths(show), lengths, WINDOW).f1;
  return {
    seed,
    split,
    losses: run.best.losses,
    f1s: run.segments.map(([, lengths], index) => f1(split.test[index]!, lengths)),
    score: (show, scores) => f1(show, segmentsFound(show, withoutOpening(show, Float32Array.from(scores)))),
  };
}

/** The twin's run, scored as Segue's was. */
function like(ours: Trained, { scores, losses }: Outcome): Trained {
  const { test } = ours.split;
  return {
    ...ours,
    losses,
    f1s: test.map((episode, place) => ours.score(episode, scores[place]!)),
    averagePrecision: ours.averagePrecision && averagePrecision(test, scores),
  };
}

/** An episode that several seeds tested gets their mean, and counts once. */
function byEpisode(runs: Trained[]): ShowScore[] {
  const tests = runs.flatMap(({ split, f1s }) =>
    split.test.map(({ name }, index) => ({ name, f1: f1s[index]! })),
  );
  const f1sOf = (wanted: string): number[] => tests.filter(({ name }) => name === wanted).map(({ f1 }) => f1);
  return [...new Set(tests.map(({ name }) => name))].map((name) => ({ show: '', score: mean(f1sOf(name)) }));
}

function summary(runs: Trained[], segue?: Trained[]): Row {
  const scores = byEpisode(runs);
  const { low, high } = bootstrapInterval(scores);
  const seeds = [...new Set(runs.map(({ seed }) => seed))];
  return {
    F1: mean(scores.map(({ score }) => score)),
    '95% interval': `${low.toFixed(3)}–${high.toFixed(3)}`,
    'By seed': seeds
      .map((wanted) => mean(runs.flatMap(({ seed, f1s }) => (seed === wanted ? f1s : []))).toFixed(2))
      .join(' '),
    AP: runs[0]!.averagePrecision && mean(runs.map((run) => run.averagePrecision!)),
    'Best epoch': median(runs.map(({ losses }) => losses.indexOf(Math.min(...losses)) + 1)),
    'Validation loss': mean(runs.map(({ losses }) => Math.min(...losses))),
    'p against Segue': segue && pairedTest(scores, byEpisode(segue)).pValue,
  };
}

export async function run({ data, work, flags }: Bench): Promise<void> {
  if (!data || !flags.report || !flags.rows)
    throw new Error("Give the study's episodes as --data, its output as --report, and some of its --rows.");
  const { settings, rows, taught }: Results = JSON.parse(
    await readFile(join(String(flags.report), 'report.json'), 'utf8'),
  ).results;
  const paper: Paper = 'trials' in settings ? 'berlage' : 'ghinassi';
  const twins = twinsOf(paper);
  const variants = flags.twins ? String(flags.twins).split(',') : [];
  const unknown = variants.find((variant) => !twins[variant]);
  if (unknown) throw new Error(`No twin is named ${unknown}; choose from ${Object.keys(twins).join(', ')}.`);
  const repeats = Number(flags.repeats ?? 1);
  const { runtime, cache, transcriber } = new PipelineContext({ threads: 1 });
  const given = ['txt', 'sec'].filter((name) => flags[name]);
  const files = Object.fromEntries(given.map((name) => [name, String(flags[name])]));
  const encoders = new Encoders(runtime, cache, MINILM, await readEncoderWeights(given, files, runtime, {}));
  const read = await readExamples([data], transcriber, {}, [], { wordTimes: paper === 'berlage' });
  const episodes =
    paper === 'berlage' ? read.filter(({ name }) => !taught?.includes(name)).map(asWords) : read;

  for (const name of String(flags.rows).split(',')) {
    const row = rows.find(({ encoders, fusion }) => encoders.join('+') === name && fusion !== 'late');
    if (!row?.runs.length) throw new Error(`The study didn't run ${name}.`);
    const features = await encodeRow(row.encoders, episodes, encoders, {});
    const model = untrainedModel(PRESETS[paper], features, {});
    const ours = row.runs.map((own) => trained(own, episodes, settings));
    const { moved, apart } = await inLockstep(paper, model, encodedSplit(ours[0]!.split, features), work);
    console.log(
      `${name}: ${LOCKSTEP} steps from the same weights move probabilities by up to ${moved.toFixed(2)}, and the two sides end within ${apart.toPrecision(1)}.\n`,
    );

    const table: Row[] = [{ 'Trained by': 'Segue', ...summary(ours) }];
    const addRow = (trainer: string, outcomes: Outcome[]): void => {
      const runs = outcomes.map((outcome, index) => like(ours[index]!, outcome));
      table.push({ 'Trained by': trainer, ...summary(runs, ours) });
    };
    const jobsFor = (twin: Twin, own: RowFeatures, repeat: number): Job[] =>
      ours.map(({ seed, split }) => ({
        paper,
        departures: twin.departures,
        epochs: settings.epochs,
        patience: twin.patience ?? settings.patience,
        seed: seed + repeat * ours.length,
        split: encodedSplit(split, own),
      }));
    for (let repeat = 1; repeat < repeats; repeat++) {
      const outcomes: Outcome[] = [];
      for (const job of jobsFor(twins.same!, features, repeat)) outcomes.push(await runSegue(job, model));
      addRow('Segue', outcomes);
    }
    for (const variant of variants) {
      const twin = twins[variant]!;
      const own = new Map(features);
      if (twin.roberta && own.has('rob'))
        own.set('rob', await float32Roberta(episodes, twin.roberta.unitLength, work));
      for (let repeat = 0; repeat < repeats; repeat++)
        addRow(`PyTorch, ${variant}`, await runTwin(jobsFor(twin, own, repeat), model, work));
    }
    printTable(`${paper}: ${name}`, table);
  }
  await encoders.dispose();
}
