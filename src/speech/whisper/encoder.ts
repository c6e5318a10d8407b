import { gelu } from '../../nn/activations.ts';
import type { Value } from '../../nn/graph.ts';
import { dense, joinHeads, layerNorm, splitHeads } from '../../nn/layers.ts';
import type { Scope } from '../../nn/scope.ts';
import { attendWithin } from './attention.ts';
import type { WhisperConfig } from './config.ts';
import { feedForward } from './layers.ts';
import { logMel } from './spectrogram.ts';

function convolve(x: Value, scope: Scope, stride: number): Value {
  return x.op('Conv', [scope.parameter('weight'), scope.parameter('bias')], {
    pads: [1, 1],
    strides: [stride],
  });
}

function selfAttention(x: Value, layer: Scope, heads: number): Value {
  const normed = layerNorm(x, layer.at('self_attn_layer_norm'));
  const project = (name: string): Value => splitHeads(dense(normed, layer.at('self_attn', name)), heads);
  const context = attendWithin(
    project('q_proj'),
    project('k_proj'),
    project('v_proj'),
    layer.network.precision,
  );
  return x.add(dense(joinHeads(context), layer.at('self_attn.out_proj')));
}

/** Averages each pair of neighbours: [1, states, width] → [1, states / 2, width]. */
function mergePairs(x: Value): Value {
  const everyOther = (first: number): Value => x.op('Slice', [[first], [Number.MAX_SAFE_INTEGER], [1], [2]]);
  return everyOther(0).add(everyOther(1)).mul(0.5);
}

/**
 * Whisper's audio encoder: 16 kHz samples [length] → states [1, length / 320, width]. `root` is the top
 * of the model's weights. It was trained on 30 s padded with zeros, and takes no more than that.
 *
 * With `mergeFrom`, the layers from that one on work on half as many states, and so does the result.
 */
export function encodeAudio(samples: Value, root: Scope, config: WhisperConfig, mergeFrom?: number): Value {
  const scope = root.at('model.encoder');
  const features = gelu(convolve(logMel(samples, config.melBands), scope.at('conv1'), 1));
  let x = gelu(convolve(features, scope.at('conv2'), 2)).transpose(0, 2, 1);
  x = x.add(scope.parameter('embed_positions.weight').op('Slice', [[0], x.shape(1, 2)]));
  for (let index = 0; index < config.encoderLayers; index++) {
    const layer = scope.at('layers', index);
    if (index === mergeFrom) x = mergePairs(x);
    x = feedForward(selfAttention(x, layer, config.heads), layer);
  }
  return layerNorm(x, scope.at('layer_norm'));
}
