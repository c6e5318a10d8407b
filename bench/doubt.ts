// npm run bench -- doubt --data DIR [--folder podcasts/dev] [--list FILE]
// Whether confidences mean what they say, and whether the most doubtful episodes are the worst.
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { rankCandidates } from '../src/boundaries/candidates.ts';
import { doubtOf, leftOutOf } from '../src/core/doubt.ts';
import { mean } from '../src/core/statistics.ts';
import { type LabelledEpisode, readLabelledFolder } from '../src/evaluation/labelled-episodes.ts';
import { boundaryF1 } from '../src/metrics.ts';
import { Chapterer } from '../src/pipeline/chapterer.ts';
import { PipelineContext } from '../src/pipeline/context.ts';
import type { Area, Bench } from './support/area.ts';
import { printTable } from './support/table.ts';

export const onRequest = true;
export const flags: Area['flags'] = {
  folder: { type: 'string', default: 'podcasts/dev' },
  /** A file with the paths of the transcripts to use, one a line. Default: all. */
  list: { type: 'string' },
};

/** Seconds. */
const TOLERANCE = 15;
const BANDS = [0, 0.2, 0.4, 0.6, 0.8];

interface Mark {
  confidence: number;
  isRight: boolean;
}

interface Checked {
  f1: number;
  doubt: number;
  kept: Mark[];
  leftOut: Mark[];
}

/** Places each episode's chapters as `Segue.chapters` does, without the cost of titles. */
async function check(episodes: LabelledEpisode[]): Promise<Checked[]> {
  const context = new PipelineContext({ threads: 1 });
  const chapterer = new Chapterer(context);
  const checked: Checked[] = [];
  for (const { transcript, chapters: reference } of episodes) {
    const episode = await context.transcriber.episode(transcript!, {}, {});
    const scored = await chapterer.score(episode, {});
    const chapters = (await chapterer.draft(episode, scored, {}, {})).map((segment) => ({
      title: '',
      ...segment,
    }));
    const leftOut = leftOutOf(rankCandidates(scored), chapters);
    const truth = reference.map(({ start }) => start);
    const mark = ({ start, confidence }: (typeof leftOut)[number]): Mark => ({
      confidence,
      isRight: truth.slice(1).some((time) => Math.abs(time - start) <= TOLERANCE),
    });
    checked.push({
      f1: boundaryF1(
        truth,
        chapters.map(({ start }) => start),
        TOLERANCE,
      ),
      doubt: doubtOf({ chapters, leftOut })!,
      kept: chapters.slice(1).map(mark),
      leftOut: leftOut.map(mark),
    });
  }
  await chapterer.dispose();
  return checked;
}

function printBands(checked: Checked[]): void {
  const rows = (['kept', 'leftOut'] as const).flatMap((kind) =>
    BANDS.flatMap((low) => {
      const marks = checked
        .flatMap((episode) => episode[kind])
        .filter(({ confidence }) => BANDS.findLast((bound) => confidence >= bound) === low);
      if (marks.length === 0) return [];
      return {
        Starts: kind,
        'Confidence from': low.toFixed(1),
        Count: marks.length,
        'Mean confidence': mean(marks.map(({ confidence }) => confidence)).toFixed(2),
        Right: mean(marks.map(({ isRight }) => Number(isRight))).toFixed(2),
      };
    }),
  );
  printTable(`Starts within ${TOLERANCE} s of a maker's`, rows);
}

function printFifths(checked: Checked[]): void {
  const measures: Record<string, (episode: Checked) => number> = {
    Doubt: ({ doubt }) => doubt,
    'Mean confidence alone': ({ kept }) => -mean(kept.map(({ confidence }) => confidence)),
  };
  const fifth = Math.round(checked.length / 5);
  const rows = Object.entries(measures).map(([name, measure]) => {
    const scores = checked.toSorted((a, b) => measure(b) - measure(a)).map(({ f1 }) => f1);
    const [worst, rest] = [mean(scores.slice(0, fifth)), mean(scores.slice(fifth))];
    return {
      'Ranked by': name,
      'The worst fifth': worst.toFixed(3),
      'The rest': rest.toFixed(3),
      Gap: (rest - worst).toFixed(3),
    };
  });
  printTable(`F1@${TOLERANCE} of ${checked.length} episodes`, rows);
}

export async function run({ data, flags: { folder, list } }: Bench): Promise<void> {
  if (!data) throw new Error('Name the folder that holds the labelled shows with --data.');
  const listed =
    list && new Set((await readFile(String(list), 'utf8')).split('\n').map((path) => resolve(path)));
  const episodes = (await readLabelledFolder(resolve(data, String(folder)))).filter(
    ({ transcript, chapters }) => transcript && chapters.length > 0 && (!listed || listed.has(transcript)),
  );
  const checked = await check(episodes);
  printBands(checked);
  printFifths(checked);
}
