// npm run bench -- doubt --data DIR [--folder podcasts/dev] [--episodes N]
// Whether the most doubtful episodes are the worst, and whether the confidences behind that mean what they say.
import { resolve } from 'node:path';
import { rankCandidates } from '../src/boundaries/candidates.ts';
import type { Candidate } from '../src/core/chapter.ts';
import { doubtOf, leftOutOf } from '../src/core/doubt.ts';
import { mean } from '../src/core/statistics.ts';
import { boundaryF1 } from '../src/evaluation/boundaries.ts';
import { Chapterer } from '../src/pipeline/chapterer.ts';
import { PipelineContext } from '../src/pipeline/context.ts';
import { readExamples } from '../src/training/examples.ts';
import { type Marked, printCalibration } from './accuracy/calibration.ts';
import type { Area, Bench } from './support/area.ts';
import { printTable } from './support/table.ts';

export const onRequest = true;
export const flags: Area['flags'] = {
  folder: { type: 'string', default: 'podcasts/dev' },
  /** So many episodes of each show, spread evenly over it. */
  episodes: { type: 'string' },
};

interface Checked extends Marked {
  f1: number;
  doubt: number;
  leftOut: Candidate[];
}

function printFifths(checked: Checked[]): void {
  const measures: Record<string, (episode: Checked) => number> = {
    Doubt: ({ doubt }) => doubt,
    'Mean confidence alone': ({ marks }) => -mean(marks.map(({ confidence }) => confidence)),
  };
  const fifth = Math.round(checked.length / 5);
  const rows = Object.entries(measures).map(([name, measure]) => {
    const scores = checked.toSorted((a, b) => measure(b) - measure(a)).map(({ f1 }) => f1);
    return {
      'Ranked by': name,
      'The worst fifth': mean(scores.slice(0, fifth)).toFixed(3),
      'The rest': mean(scores.slice(fifth)).toFixed(3),
    };
  });
  printTable(`F1@15 of ${checked.length} episodes`, rows);
}

/** Places each episode's chapters as `Segue.chapters` does, without the cost of titles. */
export async function run({ data, flags: { folder, episodes } }: Bench): Promise<void> {
  if (!data) throw new Error('Name the folder that holds the labelled shows with --data.');
  const context = new PipelineContext({});
  const chapterer = new Chapterer(context);
  const examples = await readExamples([resolve(data, String(folder))], context.transcriber, {}, [], {
    perShow: Number(episodes) || undefined,
  });
  const checked: Checked[] = [];
  for (const { boundaries, ...episode } of examples) {
    const scored = await chapterer.score(episode, {});
    const chapters = (await chapterer.draft(episode, scored, {}, {})).map((draft) => ({
      title: '',
      ...draft,
    }));
    const leftOut = leftOutOf(rankCandidates(scored), chapters);
    const f1 = boundaryF1(
      boundaries,
      chapters.map(({ start }) => start),
      15,
    );
    checked.push({
      boundaries,
      marks: chapters.slice(1),
      leftOut,
      f1,
      doubt: doubtOf({ chapters, leftOut })!,
    });
  }
  await chapterer.dispose();

  printFifths(checked);
  console.log('The chapters, then the starts that were left out:\n');
  printCalibration(checked);
  printCalibration(checked.map(({ boundaries, leftOut }) => ({ boundaries, marks: leftOut })));
}
