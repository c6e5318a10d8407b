import { fileURLToPath } from 'node:url';
import { sigmoid, sum } from '../core/statistics.ts';
import { readModelFile } from './model.ts';
import type { Draft } from './titler.ts';
import type { Features } from './trees.ts';

export const JUDGE_FORMAT = 'segue-judge/1';

/** A title or a quotation, and what speaks for and against it. A feature that it lacks counts as 0. */
export interface Described {
  text: string;
  features: Features;
  /** What a network made of it. */
  state?: readonly number[];
}

/** A logistic regression, with a weight for each feature, and in `probe` one for each number of a state. */
export interface Regression {
  weights: Features;
  probe?: number[];
}

/** Fitted to graded drafts. */
export type Judge = Record<'publishable' | 'untrue', Regression>;

type Judged = 'writer' | 'picker' | 'quotations';

export function judgePath(name: Judged): string {
  return fileURLToPath(new URL(`../../models/${name}-judge.json`, import.meta.url));
}

export function readJudge(name: Judged): Promise<Judge> {
  return readModelFile<Judge>(judgePath(name), JUDGE_FORMAT);
}

export function judgeDraft({ text, features, state = [] }: Described, judge: Judge): Draft {
  const probability = ({ weights, probe = [] }: Regression): number =>
    sigmoid(
      sum(Object.entries(weights).map(([name, weight]) => weight * (features[name] ?? 0))) +
        sum(probe.map((weight, index) => weight * state[index]!)),
    );
  return { text, publishable: probability(judge.publishable), untrue: probability(judge.untrue) };
}
