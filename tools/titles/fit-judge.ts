import { join } from 'node:path';
import { sigmoid } from '../../src/core/statistics.ts';
import type { Task } from '../../src/core/task.ts';
import { dot } from '../../src/nn/tensor.ts';
import type { Described, Judge } from '../../src/titles/judge.ts';
import type { Reading } from '../../src/titles/titler.ts';
import type { Titles } from '../../src/titles/titles.ts';
import type { Features } from '../../src/titles/trees.ts';
import { readTranscript } from '../../src/transcripts/read.ts';
import type { Grade, Grades } from './grades.ts';

/** A titler's own drafts for some chapters of an episode that it didn't learn from. */
export interface GradedEpisode {
  /** Its transcript's path under `podcasts`, without the extension. */
  episode: string;
  /** ISO 639-1. Default: English. */
  language?: string;
  starts: number[];
  /** By the chapter's index. */
  chapters: Record<number, Grades>;
}

export interface GradedTitle {
  features: Features;
  grade: Grade;
}

interface Describer {
  describe(reading: Reading, wanted: readonly number[], task: Task): Promise<Described[][]>;
}

const DESCENT = { steps: 3000, rate: 0.1, momentum: 0.9 };
/** A chapter's titles are much alike, so the rows say less than their number suggests. */
const RIDGE = 0.004;

/** Has the titler draft for the graded chapters again, and pairs each title that has a grade with its features. */
export async function gradedTitles(
  episodes: readonly GradedEpisode[],
  podcasts: string,
  titles: Titles,
  titler: Describer,
): Promise<GradedTitle[][]> {
  const chapters: GradedTitle[][] = [];
  for (const { episode, language, starts, chapters: grades } of episodes) {
    const transcript = { ...(await readTranscript(join(podcasts, `${episode}.vtt`))), language };
    const wanted = Object.keys(grades).map(Number);
    const described = await titler.describe(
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
  const names = [...new Set(rows.flatMap(({ features }) => Object.keys(features)))];
  const inputs = rows.map(({ features }) => Float32Array.from(names, (name) => features[name] ?? 0));
  const weights = new Float32Array(names.length);
  const velocities = names.map(() => 0);
  for (let step = 0; step < DESCENT.steps; step++) {
    const slopes = weights.map((weight, index) => (names[index] === 'bias' ? 0 : RIDGE * weight));
    inputs.forEach((values, row) => {
      const error = (sigmoid(dot(values, weights)) - Number(rows[row]!.grade === grade)) / rows.length;
      for (let index = 0; index < values.length; index++) slopes[index]! += error * values[index]!;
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
