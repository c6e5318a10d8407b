import { mean, sigmoid, sum } from '../../src/core/statistics.ts';
import { groupByShow } from '../../src/evaluation/averages.ts';
import { dot } from '../../src/nn/tensor.ts';
import { merit } from '../../src/titles/assign.ts';
import { best } from '../../src/titles/counts.ts';
import { type Judge, judgeDraft, type Regression } from '../../src/titles/judge.ts';
import type { Grade, GradedChapter, GradedDraft } from './grades.ts';

/** Rounds of Newton's method, and passes over the weights in each. */
const DESCENT = { rounds: 6, passes: 12 };
/** A chapter's drafts are much alike, so the rows say less than their number suggests. */
const RIDGE = 0.004;
/** A state's numbers are scaled to vary by this much together, where one feature varies by about 1. */
const STATE_SPREAD = 3;
const FOLDS = 5;

/** One input's values, centred and then multiplied by `scale`. */
interface Column {
  values: Float32Array;
  centre: number;
  scale: number;
}

function columnOf(raw: readonly number[], spread?: number): Column {
  const centre = mean(raw);
  const scale = spread ? spread / (Math.sqrt(mean(raw.map((value) => (value - centre) ** 2))) || 1) : 1;
  return { values: Float32Array.from(raw, (value) => (value - centre) * scale), centre, scale };
}

/** Coordinate descent (Friedman, Hastie and Tibshirani 2010). The first weight is the intercept. */
function fitLogistic(inputs: readonly Float32Array[], targets: Float32Array): number[] {
  const columns = [targets.map(() => 1), ...inputs];
  const weights = columns.map(() => 0);
  const logits = targets.map(() => 0);
  for (let round = 0; round < DESCENT.rounds; round++) {
    const errors = logits.map((logit, row) => targets[row]! - sigmoid(logit));
    const slopes = logits.map((logit) => sigmoid(logit) * sigmoid(-logit));
    const effects = columns.map((column) => column.map((value, row) => value * slopes[row]!));
    const curvatures = columns.map((column, index) => dot(column, effects[index]!));
    for (let pass = 0; pass < DESCENT.passes; pass++) {
      for (const [index, column] of columns.entries()) {
        const [ridge, effect] = [index === 0 ? 1e-6 : RIDGE * targets.length, effects[index]!];
        const step = (dot(errors, column) - ridge * weights[index]!) / (curvatures[index]! + ridge);
        weights[index]! += step;
        for (let row = 0; row < targets.length; row++) {
          logits[row]! += step * column[row]!;
          errors[row]! -= step * effect[row]!;
        }
      }
    }
  }
  return weights;
}

export function fitJudge(rows: readonly GradedDraft[]): Judge {
  const names = [...new Set(rows.flatMap(({ features }) => Object.keys(features)))].filter(
    (name) => name !== 'bias',
  );
  const width = rows[0]!.state?.length ?? 0;
  const columns = [
    ...names.map((name) => columnOf(rows.map(({ features }) => features[name] ?? 0))),
    ...Array.from({ length: width }, (_, index) =>
      columnOf(
        rows.map(({ state }) => state![index]!),
        STATE_SPREAD / Math.sqrt(width),
      ),
    ),
  ];
  const fit = (wanted: Grade): Regression => {
    const [intercept, ...scaled] = fitLogistic(
      columns.map(({ values }) => values),
      Float32Array.from(rows, ({ grade }) => Number(grade === wanted)),
    );
    const weights = scaled.map((weight, index) => Number((weight * columns[index]!.scale).toPrecision(3)));
    const bias = intercept! - sum(weights.map((weight, index) => weight * columns[index]!.centre));
    return {
      weights: {
        bias: Number(bias.toFixed(3)),
        ...Object.fromEntries(names.map((name, index) => [name, weights[index]!])),
      },
      ...(width > 0 && { probe: weights.slice(names.length) }),
    };
  };
  return { publishable: fit('P'), untrue: fit('F') };
}

/** The grade of the draft that each chapter gets from a judge that didn't learn from its show. */
export function crossValidate(chapters: readonly GradedChapter[]): Grade[] {
  const shows = best([...groupByShow(chapters).values()], Infinity, ({ length }) => length);
  return Array.from({ length: FOLDS }).flatMap((_, fold) => {
    const part = (isHeldOut: boolean): GradedDraft[][] =>
      shows.flatMap((own, index) =>
        (index % FOLDS === fold) === isHeldOut ? own.map(({ drafts }) => drafts) : [],
      );
    const judge = fitJudge(part(false).flat());
    return part(true).flatMap((drafts) =>
      best(drafts, 1, (draft) => merit(judgeDraft(draft, judge))).map(({ grade }) => grade),
    );
  });
}
