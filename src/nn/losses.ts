import type { Pullback, Value } from './graph.ts';
import { total } from './layers.ts';

/** The weighted mean of the cross-entropy between `sigmoid(logits)` and targets from 0 to 1. */
export function binaryCrossEntropy(logits: Value, targets: Value, weights: Value): Value {
  const losses = logits
    .op('Softplus')
    .op('Sub', [logits.op('Mul', [targets])])
    .withGradient([logits, (up) => up.mul(logits.op('Sigmoid').sub(targets))]);
  return total(losses.mul(weights)).div(total(weights));
}

/**
 * The weighted mean of the focal loss (Lin et al. 2017), for targets that are 0 or 1. `alpha` weighs the 1s
 * against the 0s, and `gamma` discounts what is already well predicted.
 */
export function focalLoss(
  logits: Value,
  targets: Value,
  weights: Value,
  { alpha, gamma }: { alpha: number; gamma: number },
): Value {
  const signs = targets.mul(-2).add(1);
  const wrongLogits = logits.mul(signs);
  const [wrong, entropy] = [wrongLogits.op('Sigmoid'), wrongLogits.op('Softplus')];
  const focus = wrong.op('Pow', [gamma]).mul(targets.mul(2 * alpha - 1).add(1 - alpha));
  const slope = (): Value => focus.mul(wrong.complement().mul(entropy).mul(gamma).add(wrong));
  const losses = focus.mul(entropy).withGradient([wrongLogits, (up) => up.mul(slope())]);
  return total(losses.mul(weights)).div(total(weights));
}

/** The mean squared gap between `targets` [rows, 1] and the cosines of two matrices' rows. */
export function cosineLoss(left: Value, right: Value, targets: Value): Value {
  const length = (rows: Value): Value => rows.op('ReduceL2', [[-1]]);
  const unit = (rows: Value): Value => rows.op('Div', [length(rows)]);
  const cosines = unit(left)
    .mul(unit(right))
    .op('ReduceSum', [[-1]]);
  const towards = (own: Value, other: Value): Pullback => [
    own,
    (up) =>
      unit(other)
        .sub(unit(own).op('Mul', [cosines]))
        .mul(up.div(length(own))),
  ];
  const gaps = cosines.withGradient(towards(left, right), towards(right, left)).sub(targets);
  return total(gaps.mul(gaps)).div(targets.op('Size').cast('float32'));
}

/**
 * The mean cross-entropy between `softmax(logits)` and targets, both [..., classes]. A row weighs as much as
 * its targets sum to.
 */
export function crossEntropy(logits: Value, targets: Value): Value {
  const logProbabilities = logits.op('LogSoftmax');
  const expected = (): Value => logProbabilities.op('Exp').mul(targets.op('ReduceSum', [[-1]]));
  const losses = logProbabilities
    .op('Mul', [targets.op('Neg')])
    .withGradient([logits, (up) => up.mul(expected().sub(targets))]);
  return total(losses).div(total(targets));
}

/** Whole numbers [..., 1] → targets [..., classes]. */
export function oneHot(labels: Value, classes: number): Value {
  const all = labels.graph.op('Range', [0, classes, 1]);
  return all.sub(labels.cast('float32')).op('Abs').complement().op('Relu');
}
