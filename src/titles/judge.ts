import { sigmoid, sum } from '../core/statistics.ts';
import type { Draft } from './titler.ts';
import type { Features } from './trees.ts';

/** A title, and what speaks for and against it. A feature that it lacks counts as 0. */
export interface Described {
  text: string;
  features: Features;
}

/** Two logistic regressions, fitted to a titler's graded drafts. Each has a weight for every feature. */
export type Judge = Record<'publishable' | 'untrue', Features>;

export function judgeTitle({ text, features }: Described, judge: Judge): Draft {
  const probability = (weights: Features): number =>
    sigmoid(sum(Object.entries(weights).map(([name, weight]) => weight * (features[name] ?? 0))));
  return { text, publishable: probability(judge.publishable), untrue: probability(judge.untrue) };
}
