// npm run bench -- running-orders --data DIR --bulletins FILE
// Joins news stories into bulletins of reports and briefs, and chapters their audio with a running order of slugs.
// FILE is JSON: for each kind of bulletin, a list of bulletins, each a list of story ids.
import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { mean } from '../src/core/statistics.ts';
import { boundaryF1 } from '../src/evaluation/boundaries.ts';
import { layOut, type Piece, writeJoined } from '../src/papers/joining/write.ts';
import { Chapterer, toLayout } from '../src/pipeline/chapterer.ts';
import { PipelineContext } from '../src/pipeline/context.ts';
import { cutStory, readStories } from '../tools/outline/bulletins.ts';
import { slugOf } from '../tools/outline/examples.ts';
import { joinAsMp3 } from './speech/recordings.ts';
import type { Area, Bench } from './support/area.ts';
import { printTable } from './support/table.ts';

export const onRequest = true;

export const flags: Area['flags'] = { bulletins: { type: 'string' } };

/** The seconds of each story: pairs of reports and of briefs take turns. */
const LENGTHS = [60, 15, 15, 60];

async function writeBulletin(path: string, stories: Piece[]): Promise<void> {
  await writeJoined(`${path}.wav`, stories, {});
  await joinAsMp3([{ path: `${path}.wav` }], path);
  await rm(`${path}.wav`);
}

export async function run({ data, work, flags }: Bench): Promise<void> {
  if (!data || !flags.bulletins) throw new Error('Give --data DIR and --bulletins FILE.');
  const folder = join(data, 'audio/news-stories');
  const byId = new Map((await readStories(folder)).map((story) => [story.id, story]));
  const kinds: Record<string, string[][]> = JSON.parse(await readFile(`${flags.bulletins}`, 'utf8'));
  const context = new PipelineContext({ threads: 1 });
  const chapterer = new Chapterer(context);

  const scores: { own: number; ordered: number }[] = [];
  for (const [number, ids] of Object.values(kinds).flat().entries()) {
    const stories = await Promise.all(
      ids.map((id, index) => cutStory(byId.get(id)!, LENGTHS[index % LENGTHS.length]!, folder)),
    );
    const audio = join(work, `bulletin-${number + 1}.mp3`);
    if (!existsSync(audio)) await writeBulletin(audio, stories);
    const slugs = stories.map(({ title }, index) => slugOf(title!, 2 + (index % 2)));
    const layout = await toLayout({ outline: slugs.join('\n') });
    const episode = await context.transcriber.episode(audio, layout, {});
    const scored = await chapterer.score(episode, {});
    const truth = layOut(stories).chapters.map(({ start }) => start);
    const f1 = async (options: typeof layout): Promise<number> =>
      boundaryF1(
        truth,
        (await chapterer.draft(episode, scored, options, {})).map(({ start }) => start),
        5,
      );
    scores.push({ own: await f1({}), ordered: await f1(layout) });
  }
  await Promise.all([chapterer.dispose(), context.transcriber.dispose()]);
  const all = [
    ...scores,
    { own: mean(scores.map(({ own }) => own)), ordered: mean(scores.map(({ ordered }) => ordered)) },
  ];
  printTable(
    'F1@5 on bulletins of reports and briefs',
    all.map(({ own, ordered }, index) => ({
      Bulletin: index < scores.length ? index + 1 : 'Mean',
      "Segue's own": own,
      'With the running order': ordered,
    })),
  );
}
