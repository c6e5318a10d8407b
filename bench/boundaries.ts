// npm run bench -- boundaries --data DIR [--folder podcasts/dev] [--shows A,B] [--episodes N] [--costs]
// Scores the starts alone, and each stage's share in them. The networks' outputs are cached, so a rerun takes seconds.
import { basename, resolve } from 'node:path';
import { UNFITTED } from '../src/boundaries/combine.ts';
import { decode } from '../src/boundaries/decode.ts';
import { Detector } from '../src/boundaries/detector.ts';
import { type Model, readModel } from '../src/boundaries/model.ts';
import { paceOfCount } from '../src/boundaries/pace.ts';
import { shippedModel } from '../src/boundaries/shipped.ts';
import type { Example } from '../src/core/episode.ts';
import { median, sum } from '../src/core/statistics.ts';
import { groupByShow, meanOverShows } from '../src/evaluation/averages.ts';
import { boundaryF1, scoredStarts } from '../src/evaluation/boundaries.ts';
import { Encoders } from '../src/features/encoders.ts';
import { Chapterer } from '../src/pipeline/chapterer.ts';
import { PipelineContext } from '../src/pipeline/context.ts';
import { readExamples } from '../src/training/examples.ts';
import { type Marked, printCalibration } from './accuracy/calibration.ts';
import type { Area, Bench } from './support/area.ts';
import { printTable, type Row } from './support/table.ts';

export const onRequest = true;

export const flags: Area['flags'] = {
  /** The labelled shows, under `--data`. All are in one language. */
  folder: { type: 'string' },
  shows: { type: 'string' },
  /** So many episodes of each show, spread evenly over it. */
  episodes: { type: 'string' },
  /** Also time each stage on the first episode, with no cache. */
  costs: { type: 'boolean' },
};

type Result = Marked & { show: string };

/** The model with more and more of its stages. Without a ranker, it decodes as `segue train`'s own models do. */
function ablations(model: Model): [stage: string, model: Model][] {
  const decoder = { calibrationScale: 1.25, chaptersPerHour: 15 };
  const unranked = { ...model, decoder, ranker: undefined };
  const networks = { ...unranked, scorers: ['bilstm', 'reranker'], combiner: UNFITTED };
  return [
    ['Encoders and BiLSTM', { ...networks, scorers: ['bilstm'] }],
    ...(model.reranker ? [['Reranker', networks] satisfies [string, Model]] : []),
    ['Cue phrases and fitted combiner', unranked],
    ['Ranker', model],
  ];
}

function scoresOf(results: readonly Result[]): Row {
  const over = (measure: (truths: number[], starts: number[]) => number): number =>
    meanOverShows(
      results.map(({ show, boundaries, marks }) => ({
        show,
        score: measure(boundaries, scoredStarts(marks.map(({ start }) => start))),
      })),
    );
  const logRatio = (truths: number[], starts: number[]): number =>
    Math.log((starts.length + 1) / (truths.length + 1));
  return {
    ...Object.fromEntries(
      [5, 15, 30].map((seconds) => [
        `F1@${seconds}`,
        over((truths, starts) => boundaryF1(truths, starts, seconds)).toFixed(3),
      ]),
    ),
    "Count over makers'": Math.exp(over(logRatio)).toFixed(2),
    'Within 1.5×': `${Math.round(100 * over((...both) => Number(Math.abs(logRatio(...both)) <= Math.log(1.5) + 1e-9)))}%`,
  };
}

async function runStages(
  model: Model,
  examples: Example[],
  { runtime, cache }: PipelineContext,
): Promise<Result[]> {
  const encoders = new Encoders(runtime, cache, model.textModel, model.weights);
  const detector = new Detector(model, encoders);
  const results: Result[] = [];
  for (const example of examples)
    results.push({ ...example, marks: decode(await detector.score({ ...example }, {}), model.decoder) });
  await detector.dispose();
  await encoders.dispose();
  return results;
}

/** The difference between scoring an episode three times and once leaves out the loading of the networks. */
async function secondsAnHour(model: Model, example: Example): Promise<number> {
  const context = new PipelineContext({ cache: false, threads: 1 });
  const seconds = async (count: number): Promise<number> => {
    const before = process.cpuUsage();
    await runStages(model, Array(count).fill(example), context);
    return sum(Object.values(process.cpuUsage(before))) / 1e6;
  };
  await seconds(1);
  return (((await seconds(3)) - (await seconds(1))) * 3600) / (2 * example.transcript.duration);
}

/** What the other episodes of its show would tell the command. */
function paceBesides(example: Example, examples: Example[]): number | undefined {
  const others = examples.filter((other) => other !== example && other.show === example.show);
  const paces = others.map(({ boundaries, transcript }) =>
    paceOfCount(boundaries.length + 1, transcript.duration),
  );
  return Math.round(median(paces)) || undefined;
}

export async function run({ data, flags }: Bench): Promise<void> {
  if (!data) throw new Error('Name the folder that holds the labelled shows with --data.');
  const context = new PipelineContext({});
  const folder = resolve(data, String(flags.folder ?? 'podcasts/dev'));
  const folders = flags.shows
    ? String(flags.shows)
        .split(',')
        .map((show) => resolve(folder, show))
    : [folder];
  const examples = await readExamples(folders, context.transcriber, {}, [], {
    perShow: Number(flags.episodes) || undefined,
  });

  const rows: Row[] = [];
  let ranked: Result[] = [];
  for (const [stage, model] of ablations(await readModel(shippedModel(examples[0]!.transcript.language)))) {
    const seconds = flags.costs ? { 'CPU seconds an hour': await secondsAnHour(model, examples[0]!) } : {};
    ranked = await runStages(model, examples, context);
    rows.push({ 'With stages up to': stage, ...scoresOf(ranked), ...seconds });
  }

  const chapterer = new Chapterer(context);
  const [byDefault, atOwnPace]: [Result[], Result[]] = [[], []];
  for (const example of examples) {
    const episode = { ...example };
    const scored = await chapterer.score(episode, {});
    const marksAt = async (chaptersPerHour?: number): Promise<Result> => ({
      ...example,
      marks: await chapterer.draft(episode, scored, { chaptersPerHour }, {}),
    });
    byDefault.push(await marksAt());
    atOwnPace.push(await marksAt(paceBesides(example, examples)));
  }
  await chapterer.dispose();
  rows.push({ 'With stages up to': 'Adverts: the default', ...scoresOf(byDefault) });
  rows.push({ 'With stages up to': "The show's own pace", ...scoresOf(atOwnPace) });

  printTable(`Mean over shows, ${examples.length} episodes`, rows);
  printTable(
    'The default, by show',
    [...groupByShow(byDefault)].map(([show, own]) => ({
      Show: basename(show),
      Episodes: own.length,
      ...scoresOf(own),
    })),
  );
  // Few makers mark adverts, so those marks would count as wrong.
  printCalibration(ranked);
}
