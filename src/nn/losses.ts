import type { Value } from './graph.ts';
import { total } from './layers.ts';

/** The weighted mean of the cross-entropy between `sigmoid(logits)` and targets from 0 to 1. */
export function binaryCrossEntropy(logits: Value, targets: Value, weights: Value): Value {
  const losses = logits
    .op('Softplus')
    .op('Sub', [logits.op('Mul', [targets])])
    .withGradient([logits, (up) => up.mul(logits.op('Sigmoid').sub(targets))]);
  return total(losses.mul(weights)).div(total(weights));
}
