import { gelu } from '../../nn/activations.ts';
import type { Value } from '../../nn/graph.ts';
import { dense, joinHeads, layerNorm, splitHeads } from '../../nn/layers.ts';
import { Scope } from '../../nn/scope.ts';
import { convolveSteps } from '../../nn/unfold.ts';
import { attendWithin } from './attention.ts';
import type { WhisperConfig } from './config.ts';
import { feedForward } from './layers.ts';
import { logMel } from './spectrogram.ts';

/** Averages each pair of neighbours: [1, states, width] → [1, states / 2, width]. */
function mergePairs(x: Value): Value {
  const everyOther = (first: number): Value => x.op('Slice', [[first], [Number.MAX_SAFE_INTEGER], [1], [2]]);
  return everyOther(0).add(everyOther(1)).mul(0.5);
}

/** `x` attends to `among`, which is itself, or what it was merged from. */
function selfAttention(x: Value, among: Value, layer: Scope, heads: number): Value {
  const normalise = (states: Value): Value => layerNorm(states, layer.at('self_attn_layer_norm'));
  const project = (states: Value, name: string): Value =>
    splitHeads(dense(states, layer.at('self_attn', name)), heads);
  const others = normalise(among);
  const context = attendWithin(
    project(x === among ? others : normalise(x), 'q_proj'),
    project(others, 'k_proj'),
    project(others, 'v_proj'),
    layer.network.precision,
  );
  return x.add(dense(joinHeads(context), layer.at('self_attn.out_proj')));
}

/**
 * Whisper's audio encoder: up to 30 s of samples → states [1, length / 320, width]. `root` is the top of the
 * model's weights. With `mergeFrom`, the layers from that one on work on half as many states, and so does the result.
 */
export function encodeAudio(samples: Value, root: Scope, config: WhisperConfig, mergeFrom?: number): Value {
  const scope = root.at('model.encoder');
  const frames = logMel(samples, config.melBands).transpose(0, 2, 1);
  // Rounding the spectrogram would save next to nothing.
  const exact = new Scope({ ...root.network, precision: 'float32' }).at('model.encoder.conv1');
  const features = gelu(convolveSteps(frames, exact));
  let x = gelu(convolveSteps(features, scope.at('conv2'), 2));
  x = x.add(scope.parameter('embed_positions.weight').op('Slice', [[0], x.shape(1, 2)]));
  for (let index = 0; index < config.encoderLayers; index++) {
    const layer = scope.at('layers', index);
    x = selfAttention(index === mergeFrom ? mergePairs(x) : x, x, layer, config.heads);
    x = feedForward(x, layer);
  }
  return layerNorm(x, scope.at('layer_norm'));
}
