import { gelu } from '../../nn/activations.ts';
import type { Value } from '../../nn/graph.ts';
import { dense, layerNorm } from '../../nn/layers.ts';
import { int8LinearAfterGelu } from '../../nn/quantise.ts';
import type { Scope } from '../../nn/scope.ts';

/** `x + W₂ gelu(W₁ norm(x))`: the last step of each layer, in the encoder and the decoder. */
export function feedForward(x: Value, layer: Scope): Value {
  // A few states have huge values here, so each needs an 8-bit scale of its own.
  const hidden = gelu(dense(layerNorm(x, layer.at('final_layer_norm')), layer.at('fc1')));
  const narrow = layer.at('fc2');
  if (layer.network.precision !== 'int8') return x.add(dense(hidden, narrow));
  return x.add(int8LinearAfterGelu(hidden, narrow.tensor('weight')).add(narrow.parameter('bias')));
}
