// npm run bench -- paper-presets --data DIR --preset NAME --encoders A [--txt FILE] [--per-show N] [--epochs N]
// Trains a paper's preset on podcasts/train, and scores it as bench/boundaries.ts scores the shipped model.
import { basename, join } from 'node:path';
import { readModel } from '../src/boundaries/model.ts';
import { mean } from '../src/core/statistics.ts';
import { groupByShow } from '../src/evaluation/averages.ts';
import { PipelineContext } from '../src/pipeline/context.ts';
import { assess } from '../src/training/assess.ts';
import { readExamples } from '../src/training/examples.ts';
import { withEncoders } from '../src/training/stages.ts';
import { type TrainOptions, train } from '../src/training/train.ts';
import type { Area, Bench } from './support/area.ts';
import { printTable } from './support/table.ts';

export const onRequest = true;

export const flags: Area['flags'] = {
  preset: { type: 'string' },
  encoders: { type: 'string' },
  /** Word vectors, for `txt`. */
  txt: { type: 'string' },
  /** As for `segue train`. */
  'per-show': { type: 'string' },
  epochs: { type: 'string' },
};

/** As in the model card. */
const DEV_EPISODES = 12;

export async function run({ data, work, flags }: Bench): Promise<void> {
  if (!data || !flags.preset || !flags.encoders) throw new Error('Give --data, --preset and --encoders.');
  const output = join(work, `${flags.preset}.model`);
  const { trainedOn, heldOut, f1 } = await train([join(data, 'podcasts/train')], {
    output,
    preset: flags.preset as TrainOptions['preset'],
    encoders: String(flags.encoders).split('+'),
    weights: flags.txt ? { txt: String(flags.txt) } : undefined,
    perShow: Number(flags['per-show']) || undefined,
    epochs: Number(flags.epochs) || undefined,
    threads: 1,
  });
  console.log(
    `Trained on ${trainedOn} episodes. F1@15 on the ${heldOut} that validated it: ${f1?.toFixed(3)}\n`,
  );

  const model = await readModel(output);
  const context = new PipelineContext({ threads: 1 });
  const examples = await readExamples([join(data, 'podcasts/dev')], context.transcriber, {}, [], {
    perShow: DEV_EPISODES,
  });
  const rows: { Show: string; 'F1@15': number }[] = [];
  // A show at a time, as all their word vectors would fill the memory.
  for (const [show, own] of groupByShow(examples)) {
    const score = await withEncoders(context, model, {}, (encoders, task) =>
      assess(model, encoders, own, task),
    );
    rows.push({ Show: basename(show), 'F1@15': score });
  }
  printTable(`${flags.preset} on ${flags.encoders}, ${examples.length} episodes`, [
    ...rows,
    { Show: 'Mean over shows', 'F1@15': mean(rows.map((row) => row['F1@15'])) },
  ]);
}
