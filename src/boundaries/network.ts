import { encoderNamed } from '../features/registry.ts';
import { tanh } from '../nn/activations.ts';
import type { Value } from '../nn/graph.ts';
import { concat, dropout, linear } from '../nn/layers.ts';
import { biLstm } from '../nn/lstm.ts';
import type { Scope } from '../nn/scope.ts';
import type { Design } from './model.ts';

/** In standard deviations. A transcript unlike any in training can't swamp the network. */
const LARGEST_INPUT = 5;
/** Raw embeddings let the network learn its training episodes by heart, unless half are hidden. */
const BOTTLENECK_DROPOUT = 0.5;
/** The logit of a boundary before any evidence. */
export const PRIOR = -4;

interface Sequence {
  /** [time, batch, width] */
  values: Value;
  width: number;
}

function joined(parts: Sequence[]): Sequence {
  const width = parts.reduce((total, part) => total + part.width, 0);
  return { values: concat(parts.map(({ values }) => values)), width };
}

/** One encoder's features, standardised by the training set's statistics, and squeezed if they are wide. */
function input(root: Scope, name: string, width: number, bottleneck = Number.POSITIVE_INFINITY): Sequence {
  const { graph } = root.network;
  const scope = root.at('input', name);
  const values = graph
    .input(`features/${name}`, 'float32', ['time', 'batch', width])
    .sub(graph.constant(scope.tensor('mean')))
    .div(graph.constant(scope.tensor('deviation')))
    .op('Clip', [-LARGEST_INPUT, LARGEST_INPUT]);
  if (width <= bottleneck) return { values, width };
  const thinned = dropout(values.mul(0.5), scope, BOTTLENECK_DROPOUT);
  return { values: tanh(linear(thinned, scope.at('bottleneck'), [width, bottleneck])), width: bottleneck };
}

function stackedLstm(sequence: Sequence, present: Value, scope: Scope, network: Design['network']): Sequence {
  let { values, width } = sequence;
  for (let layer = 0; layer < network.layers; layer++) {
    values = dropout(biLstm(values, present, scope.at(layer), width, network.units), scope, network.dropout);
    width = 2 * network.units;
  }
  return { values, width };
}

/** Moves each step's values to the next step, and leaves zeros at the first. */
export function delayed(sequence: Value): Value {
  const shifted = (values: Value, pads: number[], from: number, to: number): Value =>
    values.op('Pad', [pads, undefined, [0]]).op('Slice', [[from], [to]]);
  return shifted(sequence, [1, 0], 0, -1).withGradient([
    sequence,
    (up) => shifted(up, [0, 1], 1, Number.MAX_SAFE_INTEGER),
  ]);
}

/**
 * Declares `features/<encoder>` for each encoder and the mask `present`, and returns the logit that a
 * chapter starts at each sentence: [time, batch, 1].
 */
export function boundaryLogits(
  root: Scope,
  { encoders, network }: Design,
): { logits: Value; present: Value } {
  const scope = root.at('segmenter');
  const present = root.network.graph.input('present', 'float32', ['time', 'batch', 1]);

  const branches = new Map<string, Sequence[]>();
  for (const { name, width } of encoders) {
    const branch = network.fusion === 'late' ? encoderNamed(name).modality : 'all';
    branches.set(branch, [...(branches.get(branch) ?? []), input(scope, name, width, network.bottleneck)]);
  }
  const { values, width } = joined(
    [...branches].map(([branch, parts]) =>
      stackedLstm(joined(parts), present, scope.at('lstm', branch), network),
    ),
  );
  const logits = linear(values, scope.at('logit'), [width, 1]);
  return { logits: (network.marksEnds ? delayed(logits) : logits).add(PRIOR), present };
}
