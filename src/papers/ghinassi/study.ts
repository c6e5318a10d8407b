import { startsAbove } from '../../boundaries/decode.ts';
import { SegueError } from '../../core/errors.ts';
import { PRESETS } from '../../training/presets.ts';
import { trainSegmenter } from '../../training/train-segmenter.ts';
import { FOLDS } from '../joining/rejoin.ts';
import { encodedSplit, predict, type RowFeatures, untrainedModel } from '../segmenting.ts';
import type { Study, StudyContext, StudyOptions } from '../study.ts';
import { type Corpus, PARTS } from './corpus.ts';
import { GRID_ENCODERS, planRows, type Row, type Run } from './grid.ts';
import { readRecordings } from './recordings.ts';
import { readSbbc } from './sbbc.ts';
import { averagePrecision } from './scores.ts';
import { type Findings, writeUp } from './write-up.ts';

const { design, recipe } = PRESETS.ghinassi;

/** Trains a row's model on a seed's split, and segments the test episodes with it. */
async function trainAndTest(
  corpus: Corpus,
  { encoders, fusion }: Row,
  seed: number,
  { units = design.network.units, epochs, patience = recipe.patience }: StudyOptions,
  { context, task }: StudyContext,
): Promise<Run> {
  const features: RowFeatures = new Map();
  for (const name of encoders) features.set(name, await corpus.features(name, seed));
  const split = encodedSplit(corpus.split(seed), features);
  const model = untrainedModel(PRESETS.ghinassi, features, { units, fusion });
  const losses: number[] = [];
  const config = {
    ...split,
    seed,
    epochs,
    recipe: { ...recipe, patience },
    threads: context.runtime.threads,
    onValidated: (heard: number[]) => losses.push(...heard),
  };
  const subject = `${encoders.join('+')}, ${fusion} fusion, seed ${seed}`;
  model.weights = await trainSegmenter(model, config, {
    ...task,
    onProgress: (step) => task.onProgress?.({ ...step, subject }),
  });

  const scores = await predict(model, split.test, task);
  return {
    seed,
    starts: split.test.map(({ name }, index) => [
      name,
      startsAbove(scores[index]!, design.decoder.threshold),
    ]),
    averagePrecision: averagePrecision(split.test, scores),
    losses,
  };
}

/** Ghinassi et al.'s grid, on episodes with chapters or on their released data. */
export const ghinassi: Study = async (folder, options, lab) => {
  const {
    window,
    rejoin,
    trainOn,
    seeds = rejoin ? FOLDS : PARTS,
    encoders: wanted = GRID_ENCODERS,
    units = design.network.units,
    epochs = recipe.epochs,
    patience = recipe.patience,
  } = options;
  const unknown = [...wanted, ...Object.keys(options.weights ?? {})].find(
    (name) => !GRID_ENCODERS.includes(name),
  );
  if (unknown)
    throw new SegueError(
      'usage',
      `This study has no encoder named "${unknown}"; choose from ${GRID_ENCODERS.join(', ')}.`,
    );
  if (planRows(wanted, new Map()).length === 0)
    throw new SegueError('usage', `No row of the paper reads only ${wanted.join('+')}; add a text encoder.`);

  const released = await readSbbc(folder, wanted);
  if (released && rejoin)
    throw new SegueError('usage', "The released data's episodes are not joined stories; leave out --rejoin.");
  if (trainOn && (released || rejoin))
    throw new SegueError(
      'usage',
      'Joined stories and the released data have their own splits; leave out --train-on.',
    );
  const corpus = released ?? (await readRecordings(folder, wanted, options, lab));
  const rows = planRows(wanted, corpus.missing);
  const runnable = rows.filter(({ obstacle }) => !obstacle);
  if (runnable.length === 0)
    throw new SegueError('input', `No row can run on ${folder}. ${[...corpus.missing.values()][0]}`);

  const used = new Set(runnable.flatMap(({ encoders }) => encoders));
  const tuning: Findings['tuning'] = [];
  for (let seed = 1; seed <= seeds; seed++) {
    for (const encoder of used) {
      const losses = await corpus.tuning(encoder, seed);
      if (losses) tuning.push({ encoder, seed, ...losses });
    }
    for (const row of runnable) {
      const key = [
        row.encoders,
        row.encoders.map(corpus.identify),
        row.fusion,
        seed,
        units,
        epochs,
        patience,
      ];
      row.runs.push(await lab.remember(key, () => trainAndTest(corpus, row, seed, options, lab)));
    }
  }
  return writeUp({
    folder,
    corpus,
    rows,
    tuning,
    settings: { seeds, units, epochs, patience, window, rejoin, trainOn },
  });
};
