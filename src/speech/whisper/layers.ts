import { gelu } from '../../nn/activations.ts';
import type { Value } from '../../nn/graph.ts';
import { layerNorm, linear } from '../../nn/layers.ts';
import { int8LinearByRow } from '../../nn/quantise.ts';
import type { Scope } from '../../nn/scope.ts';

/** A linear layer whose result for one row never depends on the other rows, even in 8 bits. */
export function dense(x: Value, scope: Scope): Value {
  if (scope.network.precision !== 'int8') return linear(x, scope);
  const product = int8LinearByRow(x, scope.tensor('weight'));
  return scope.has('bias') ? product.add(scope.parameter('bias')) : product;
}

/** `x + W₂ gelu(W₁ norm(x))`: the last step of each layer, in the encoder and the decoder. */
export function feedForward(x: Value, layer: Scope): Value {
  const hidden = gelu(dense(layerNorm(x, layer.at('final_layer_norm')), layer.at('fc1')));
  return x.add(dense(hidden, layer.at('fc2')));
}
