import { gelu } from '../../nn/activations.ts';
import type { Value } from '../../nn/graph.ts';
import { dense, joinHeads, layerNorm, linear, splitHeads } from '../../nn/layers.ts';
import { Scope } from '../../nn/scope.ts';
import { convolveSteps } from '../../nn/unfold.ts';
import { attendWithin } from './attention.ts';
import type { WhisperConfig } from './config.ts';
import { byBlock, feedForward } from './layers.ts';
import { logMel } from './spectrogram.ts';

/** Averages each pair of neighbours: [1, states, width] → [1, states / 2, width]. */
function mergePairs(x: Value): Value {
  const everyOther = (first: number): Value => x.op('Slice', [[first], [Number.MAX_SAFE_INTEGER], [1], [2]]);
  return everyOther(0).add(everyOther(1)).mul(0.5);
}

/** One layer. `x` attends to `among`, which is itself, or what it was merged from. */
function encoderLayer(x: Value, among: Value, layer: Scope, heads: number, isWindow: boolean): Value {
  const { precision } = layer.network;
  const inBlocks = isWindow && precision === 'int8';
  const multiply = inBlocks ? linear : dense;
  const project = (states: Value, ...names: string[]): Value[] =>
    byBlock([states], inBlocks, (block) => {
      const normed = layerNorm(block, layer.at('self_attn_layer_norm'));
      return names.map((name) => multiply(normed, layer.at('self_attn', `${name}_proj`)));
    }).map((projected) => splitHeads(projected, heads));
  const [queries, keys, values] =
    x === among ? project(x, 'q', 'k', 'v') : [...project(x, 'q'), ...project(among, 'k', 'v')];
  const context = joinHeads(attendWithin(queries!, keys!, values!, precision, inBlocks));
  return byBlock([x, context], inBlocks, (block, attended) => [
    feedForward(block.add(multiply(attended, layer.at('self_attn.out_proj'))), layer),
  ])[0]!;
}

/**
 * Whisper's audio encoder: up to 30 s of samples → states [1, length / 320, width]. `root` is the top of the
 * model's weights. `window` promises exactly 30 s, which are read faster. With its `mergeFrom`, the layers
 * from that one on work on half as many states, and so does the result.
 */
export function encodeAudio(
  samples: Value,
  root: Scope,
  config: WhisperConfig,
  window?: { mergeFrom?: number },
): Value {
  const scope = root.at('model.encoder');
  const frames = logMel(samples, config.melBands).transpose(0, 2, 1);
  // Rounding the spectrogram would save next to nothing.
  const exact = new Scope({ ...root.network, precision: 'float32' }).at('model.encoder.conv1');
  const features = gelu(convolveSteps(frames, exact));
  let x = gelu(convolveSteps(features, scope.at('conv2'), 2));
  x = x.add(scope.parameter('embed_positions.weight').op('Slice', [[0], x.shape(1, 2)]));
  for (let index = 0; index < config.encoderLayers; index++)
    x = encoderLayer(
      index === window?.mergeFrom ? mergePairs(x) : x,
      x,
      scope.at('layers', index),
      config.heads,
      Boolean(window),
    );
  return layerNorm(x, scope.at('layer_norm'));
}
