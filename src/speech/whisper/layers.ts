import { gelu } from '../../nn/activations.ts';
import type { Value } from '../../nn/graph.ts';
import { dense, layerNorm } from '../../nn/layers.ts';
import type { Scope } from '../../nn/scope.ts';

/** `x + W₂ gelu(W₁ norm(x))`: the last step of each layer, in the encoder and the decoder. */
export function feedForward(x: Value, layer: Scope): Value {
  const hidden = gelu(dense(layerNorm(x, layer.at('final_layer_norm')), layer.at('fc1')));
  return x.add(dense(hidden, layer.at('fc2')));
}
