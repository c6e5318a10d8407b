import { join } from 'node:path';
import { sigmoid, sum } from '../../src/core/statistics.ts';
import type { Titles } from '../../src/titles/titles.ts';
import type { Features } from '../../src/titles/trees.ts';
import type { Judge } from '../../src/titles/writer/judge.ts';
import type { Writer } from '../../src/titles/writer/writer.ts';
import { readTranscript } from '../../src/transcripts/read.ts';
import type { Grade, Grades } from './grades.ts';

/** The writer's own titles for some chapters of an episode that it didn't learn from. */
export interface GradedEpisode {
  /** Its transcript's path under `podcasts`, without the extension. */
  episode: string;
  starts: number[];
  /** By the chapter's index. */
  chapters: Record<number, Grades>;
}

export interface GradedTitle {
  features: Features;
  grade: Grade;
}

const DESCENT = { steps: 3000, rate: 0.1, momentum: 0.9 };
/** A chapter's titles are much alike, so the rows say less than their number suggests. */
const RIDGE = 0.004;

/** Has the writer title the graded chapters again, and pairs each title that has a grade with its features. */
export async function gradedTitles(
  episodes: readonly GradedEpisode[],
  podcasts: string,
  titles: Titles,
  writer: Writer,
): Promise<GradedTitle[][]> {
  const chapters: GradedTitle[][] = [];
  for (const { episode, starts, chapters: grades } of episodes) {
    const transcript = await readTranscript(join(podcasts, `${episode}.vtt`));
    const wanted = Object.keys(grades).map(Number);
    const described = await writer.describe(
      await titles.read({ transcript }, starts, undefined, {}),
      wanted,
      {},
    );
    for (const [place, own] of described.entries()) {
      const gradeOf = new Map(Object.entries(grades[wanted[place]!]!));
      chapters.push(
        own.flatMap(({ text, features }) =>
          gradeOf.has(text) ? { features, grade: gradeOf.get(text)! } : [],
        ),
      );
    }
  }
  return chapters;
}

function fitLogistic(rows: readonly GradedTitle[], grade: Grade): Features {
  const names = Object.keys(rows[0]!.features);
  const inputs = rows.map(({ features }) => names.map((name) => features[name]!));
  const weights = names.map(() => 0);
  const velocities = names.map(() => 0);
  for (let step = 0; step < DESCENT.steps; step++) {
    const slopes = weights.map((weight, index) => (names[index] === 'bias' ? 0 : RIDGE * weight));
    inputs.forEach((values, row) => {
      const error =
        sigmoid(sum(values.map((value, index) => value * weights[index]!))) -
        Number(rows[row]!.grade === grade);
      for (const [index, value] of values.entries()) slopes[index]! += (error * value) / rows.length;
    });
    for (const [index, slope] of slopes.entries()) {
      velocities[index] = DESCENT.momentum * velocities[index]! - DESCENT.rate * slope;
      weights[index]! += velocities[index];
    }
  }
  return Object.fromEntries(names.map((name, index) => [name, Number(weights[index]!.toFixed(4))]));
}

export function fitJudge(rows: readonly GradedTitle[]): Judge {
  return { publishable: fitLogistic(rows, 'P'), untrue: fitLogistic(rows, 'F') };
}
