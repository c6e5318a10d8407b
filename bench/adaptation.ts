// npm run bench -- adaptation --data DIR [--folder podcasts/dev] [--shows A,B]
import { copyFile, mkdir, rm } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { type Model, readModel } from '../src/boundaries/model.ts';
import { shippedModel } from '../src/boundaries/shipped.ts';
import type { Example } from '../src/core/episode.ts';
import { mean } from '../src/core/statistics.ts';
import { groupByShow } from '../src/evaluation/averages.ts';
import { type LabelledEpisode, readLabelledFolder } from '../src/evaluation/labelled-episodes.ts';
import { PipelineContext } from '../src/pipeline/context.ts';
import { assess } from '../src/training/assess.ts';
import { evenSample, readExamples } from '../src/training/examples.ts';
import { withEncoders } from '../src/training/stages.ts';
import type { Area, Bench } from './support/area.ts';
import { measure, segue } from './support/measure.ts';
import { printTable } from './support/table.ts';

export const onRequest = true;

export const flags: Area['flags'] = {
  /** The labelled shows, under `--data`. */
  folder: { type: 'string' },
  shows: { type: 'string' },
};

const FEWEST_EPISODES = 30;
const TAUGHT = 10;

async function copyEpisodes(episodes: LabelledEpisode[], folder: string): Promise<string> {
  await mkdir(folder, { recursive: true });
  for (const { transcript } of episodes) {
    for (const file of [transcript!, transcript!.replace(/\.\w+$/, '.chapters.json')])
      await copyFile(file, join(folder, basename(file)));
  }
  return folder;
}

function f1Of(model: Model, examples: Example[], context: PipelineContext): Promise<number> {
  return withEncoders(context, model, {}, (encoders) => assess(model, encoders, examples, {}));
}

export async function run({ data, work, flags }: Bench): Promise<void> {
  if (!data) throw new Error('Name the folder that holds the labelled shows with --data.');
  await rm(work, { recursive: true, force: true });
  const context = new PipelineContext({});
  const shows = groupByShow(await readLabelledFolder(resolve(data, String(flags.folder ?? 'podcasts/dev'))));
  const wanted = flags.shows ? String(flags.shows).split(',') : undefined;
  const results = [];
  for (const [show, episodes] of shows) {
    if (episodes.length < FEWEST_EPISODES || wanted?.includes(basename(show)) === false) continue;
    const taught = evenSample(episodes, TAUGHT);
    const others = episodes.filter((episode) => !taught.includes(episode));
    const model = join(work, show, 'model.safetensors');
    const lessons = await copyEpisodes(taught, join(work, show, 'taught'));
    const cost = await measure(segue('train', lessons, '--from', 'default', '-o', model, '--no-cache'));
    const rest = await readExamples(
      [await copyEpisodes(others, join(work, show, 'rest'))],
      context.transcriber,
      {},
    );
    const [shipped, adapted] = [await readModel(shippedModel()), await readModel(model)];
    const before = await f1Of(shipped, rest, context);
    const paced = await f1Of({ ...shipped, decoder: adapted.decoder }, rest, context);
    const after = await f1Of(adapted, rest, context);
    console.error(`${show}: ${before.toFixed(3)} to ${after.toFixed(3)}, in ${cost.seconds.toFixed(0)} s`);
    results.push({ show, episodes: rest.length, before, paced, after, ...cost });
  }
  printTable(
    `F1@15 on a show's other episodes, before and after \`segue train --from default\` on ${TAUGHT}`,
    results.map(({ show, episodes, before, paced, after, seconds, cpuSeconds, megabytes }) => ({
      Show: show,
      Episodes: episodes,
      Before: before.toFixed(3),
      'With their pace alone': paced.toFixed(3),
      After: after.toFixed(3),
      Seconds: seconds.toFixed(0),
      'CPU seconds': cpuSeconds.toFixed(0),
      'Peak MB': megabytes.toFixed(0),
    })),
  );
  console.log(`Mean gain: ${mean(results.map(({ before, after }) => after - before)).toFixed(3)}`);
}
