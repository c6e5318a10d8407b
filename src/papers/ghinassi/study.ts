import { startsAbove } from '../../boundaries/decode.ts';
import type { Model } from '../../boundaries/model.ts';
import { Segmenter } from '../../boundaries/scorers/bilstm.ts';
import type { Example } from '../../core/episode.ts';
import { SegueError } from '../../core/errors.ts';
import { MINILM } from '../../features/sentence-encoder.ts';
import type { Encoded } from '../../training/crops.ts';
import { PRESETS } from '../../training/presets.ts';
import { trainSegmenter } from '../../training/train-segmenter.ts';
import type { Study, StudyContext, StudyOptions } from '../study.ts';
import { type Corpus, PARTS } from './corpus.ts';
import { GRID_ENCODERS, planRows, type Row, type Run } from './grid.ts';
import { readRecordings } from './recordings.ts';
import { readSbbc } from './sbbc.ts';
import { type Findings, writeUp } from './write-up.ts';

const { design, recipe } = PRESETS.ghinassi;

/** Trains a row's model on a seed's split, and segments the test episodes with it. */
async function trainAndTest(
  corpus: Corpus,
  { encoders, fusion }: Row,
  seed: number,
  { units = design.network.units, epochs }: StudyOptions,
  { context, task }: StudyContext,
): Promise<Run> {
  const features: Awaited<ReturnType<Corpus['features']>>[] = [];
  for (const name of encoders) features.push(await corpus.features(name, seed));
  const encoded = (episode: Example): Encoded => ({
    ...episode,
    features: features.map((all) => all.get(episode)!),
  });
  const { training, validation, test } = corpus.split(seed);
  const model: Model = {
    ...design,
    encoders: encoders.map((name, index) => ({ name, width: features[index]!.get(test[0]!)!.dims[1]! })),
    network: { ...design.network, units, fusion },
    textModel: MINILM,
    weights: new Map(),
  };
  const run: Run = { seed, starts: [], losses: [] };
  const config = {
    training: training.map(encoded),
    validation: validation.map(encoded),
    seed,
    epochs,
    recipe,
    threads: context.runtime.threads,
    onValidated: (losses: number[]) => run.losses.push(...losses),
  };
  const subject = `${encoders.join('+')}, ${fusion} fusion, seed ${seed}`;
  model.weights = await trainSegmenter(model, config, {
    ...task,
    onProgress: (step) => task.onProgress?.({ ...step, subject }),
  });

  const segmenter = await Segmenter.load(model, {
    encode: async (name, episode) => features[encoders.indexOf(name)]!.get(episode as Example)!,
  });
  try {
    for (const episode of test)
      run.starts.push([
        episode.name,
        startsAbove(await segmenter.probabilities(episode, task), design.decoder.threshold),
      ]);
  } finally {
    await segmenter.dispose();
  }
  return run;
}

/** Ghinassi et al.'s grid, on episodes with chapters or on their released data. */
export const ghinassi: Study = async (folder, options, lab) => {
  const {
    seeds = PARTS,
    encoders: wanted = GRID_ENCODERS,
    units = design.network.units,
    epochs = recipe.epochs,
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

  const corpus = (await readSbbc(folder, wanted)) ?? (await readRecordings(folder, wanted, options, lab));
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
      const key = [row.encoders, row.encoders.map(corpus.identify), row.fusion, seed, units, epochs];
      row.runs.push(await lab.remember(key, () => trainAndTest(corpus, row, seed, options, lab)));
    }
  }
  return writeUp({
    folder,
    corpus,
    rows,
    tuning,
    settings: { seeds, units, epochs, window: options.window },
  });
};
