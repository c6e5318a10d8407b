import { gelu } from '../../nn/activations.ts';
import type { Value } from '../../nn/graph.ts';
import { dense, layerNorm } from '../../nn/layers.ts';
import { int8LinearAfterGelu } from '../../nn/quantise.ts';
import type { Scope } from '../../nn/scope.ts';

/** Three seconds of states. It divides a window's 1,500, and their 750 pairs. */
const BLOCK = 150;

/**
 * Runs `step` on values [..., states, width] whose states it treats one by one. `inBlocks`, it gets a block
 * [states, width] at a time, which keeps its work in the cache, and a `linear` layer's 8-bit scale local.
 */
export function byBlock(inputs: Value[], inBlocks: boolean, step: (...block: Value[]) => Value[]): Value[] {
  if (!inBlocks) return step(...inputs);
  const { graph } = inputs[0]!;
  const join = (...parts: (Value | number[])[]): Value => graph.op('Concat', parts, { axis: 0 });
  const blocks = inputs.map((input) => input.reshape(join([-1, BLOCK], input.shape(-1))));
  const results = graph.scan([], blocks, false, (state, block) => ({ state, outputs: step(...block) }));
  return results.map((result) => result.reshape(join(inputs[0]!.shape(0, -1), [-1])));
}

/** `x + W₂ gelu(W₁ norm(x))`: the last step of each layer, in the encoder and the decoder. */
export function feedForward(x: Value, layer: Scope): Value {
  // A few states have huge values here, so each needs an 8-bit scale of its own.
  const hidden = gelu(dense(layerNorm(x, layer.at('final_layer_norm')), layer.at('fc1')));
  const narrow = layer.at('fc2');
  if (layer.network.precision !== 'int8') return x.add(dense(hidden, narrow));
  return x.add(int8LinearAfterGelu(hidden, narrow.tensor('weight')).add(narrow.parameter('bias')));
}
