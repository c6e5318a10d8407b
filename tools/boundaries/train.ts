// npm run train:boundaries -- DIR --exclude FILE [--only english|multilingual] [--threads N]
// Rebuilds both boundary models, all but the English one's reranker.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { decode } from '../../src/boundaries/decode.ts';
import { type Model, readModel, writeModel } from '../../src/boundaries/model.ts';
import { rank } from '../../src/boundaries/ranker/rank.ts';
import { shippedModel } from '../../src/boundaries/shipped.ts';
import { groupBy } from '../../src/core/group.ts';
import type { Task } from '../../src/core/task.ts';
import { meanOverShows } from '../../src/evaluation/averages.ts';
import { boundaryF1 } from '../../src/evaluation/boundaries.ts';
import { readText } from '../../src/files/text.ts';
import { PipelineContext } from '../../src/pipeline/context.ts';
import { readMajorStarts } from './corpus.ts';
import { english } from './english.ts';
import { crossFit } from './folds.ts';
import { multilingual } from './multilingual.ts';
import { type Prepared, prepare, rankerWeights } from './second-stage.ts';

const RECIPES = [
  { name: 'english', language: 'en', recipe: english, chaptersPerHour: 10 },
  { name: 'multilingual', language: 'mul', recipe: multilingual, chaptersPerHour: 10 },
];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { exclude: { type: 'string' }, only: { type: 'string' }, threads: { type: 'string' } },
});
const [data] = positionals;
if (!data || !values.exclude) {
  console.error('Name the folder that holds podcasts and audio, and the test stories as --exclude FILE.');
  process.exit(2);
}

/** Prints F1@15 for each folder of real shows, from rankers that were fitted without them. */
function crossValidate(model: Model, prepared: Prepared[]): void {
  const real = prepared.filter(
    ({ show, isSeen, isCoarsened }) => show.includes('podcasts') && !isSeen && !isCoarsened,
  );
  const fitted = crossFit(
    real.map(({ show }) => show),
    (learnsFrom) => rankerWeights(prepared.filter(({ show }) => learnsFrom(show))),
  );
  for (const episodes of groupBy(real, ({ show }) => join(show, '..'))) {
    const scores = episodes.map((episode) => {
      const { show, transcript, boundaries } = episode;
      const ranked = rank({ ...model, weights: fitted.get(show)! }, episode);
      const starts = decode({ transcript, scores: ranked }, model.decoder).map(({ start }) => start);
      return { show, score: boundaryF1(boundaries, starts) };
    });
    console.log(
      `${join(episodes[0]!.show, '..')}: ${meanOverShows(scores).toFixed(3)} on ${episodes.length} episodes`,
    );
  }
}

const task: Task = {
  onProgress: ({ subject, done, total }) =>
    done % 100 === 1 && console.error(`${subject}: ${done} of ${total}`),
};
const context = new PipelineContext({ threads: Number(values.threads) || undefined });
const sources = { data, excluded: await readText(values.exclude), context, task };
for (const { name, language, recipe, ...settings } of RECIPES) {
  if (values.only && values.only !== name) continue;
  const path = shippedModel(language);
  const { model: first, episodes, columns } = await recipe(await readModel(path), sources);
  const { combiner, prepared } = prepare(episodes, columns, await readMajorStarts());
  const model: Model = {
    ...first,
    combiner,
    ranker: { columns, ...settings },
    decoder: { calibrationScale: 1, isRanked: true },
    weights: new Map([...first.weights, ...rankerWeights(prepared)]),
  };
  await writeModel(path, model);
  console.log(`Wrote ${path}, whose combiner is ${JSON.stringify(combiner)}.`);
  crossValidate(model, prepared);
}
