import { gelu } from '../../nn/activations.ts';
import type { Value } from '../../nn/graph.ts';
import { dense, layerNorm, linear } from '../../nn/layers.ts';
import { Scope } from '../../nn/scope.ts';
import { convolveSteps } from '../../nn/unfold.ts';
import { attentionTo, type Sample } from './attention.ts';
import { byBlock, samplesByBlock } from './blocks.ts';
import type { WhisperConfig } from './config.ts';
import { feedForward } from './layers.ts';
import { logMel } from './spectrogram.ts';

const WINDOW_STATES = 1500;
/** This far up the layers, neighbouring states say nearly the same. Merging them any sooner costs words. */
const MERGE_FROM = 2 / 3;

/** Averages each pair of neighbours: [1, states, width] → [1, states / 2, width]. */
function mergePairs(x: Value): Value {
  const everyOther = (first: number): Value => x.op('Slice', [[first], [Number.MAX_SAFE_INTEGER], [1], [2]]);
  return everyOther(0).add(everyOther(1)).mul(0.5);
}

/**
 * One layer. `x` attends to `among`, which is itself, or what it was merged from. A window is read `inBlocks`,
 * each of which may attend to only its row of what is `seen`.
 */
function encoderLayer(
  x: Value,
  among: Value,
  layer: Scope,
  heads: number,
  inBlocks: boolean,
  seen?: Sample,
): Value {
  const multiply = inBlocks ? linear : dense;
  const each: typeof byBlock = inBlocks ? byBlock : (inputs, _, step) => step(...inputs);
  const project = (states: Value, ...names: string[]): Value[] =>
    each([states], [], (block) => {
      const normed = layerNorm(block, layer.at('self_attn_layer_norm'));
      return names.map((name) => multiply(normed, layer.at('self_attn', `${name}_proj`)));
    });
  const [queries, keys, values] =
    x === among ? project(x, 'q', 'k', 'v') : [...project(x, 'q'), ...project(among, 'k', 'v')];
  const attention = attentionTo(keys!, values!, heads, layer.network.precision);
  return each([x, queries!], seen ? [seen.indices] : [], (block, query, indices) => {
    const context = attention(query, seen && { ...seen, indices });
    return [feedForward(block.add(multiply(context, layer.at('self_attn.out_proj'))), layer)];
  })[0]!;
}

/**
 * Whisper's audio encoder: up to 30 s of samples → states [1, length / 320, width]. `root` is the top of the
 * model's weights. `inBlocks` is for exactly 30 s in 8 bits, which are read faster, and give half as many states.
 */
export function encodeAudio(samples: Value, root: Scope, config: WhisperConfig, inBlocks = false): Value {
  const scope = root.at('model.encoder');
  const frames = logMel(samples, config.melBands).transpose(0, 2, 1);
  // Rounding the spectrogram would save next to nothing.
  const exact = new Scope({ ...root.network, precision: 'float32' }).at('model.encoder.conv1');
  const features = gelu(convolveSteps(frames, exact));
  let x = gelu(convolveSteps(features, scope.at('conv2'), 2));
  x = x.add(scope.parameter('embed_positions.weight').op('Slice', [[0], x.shape(1, 2)]));
  const mergeFrom = inBlocks ? Math.round(MERGE_FROM * config.encoderLayers) : Infinity;
  for (let index = 0; index < config.encoderLayers; index++) {
    const queries = index < mergeFrom ? WINDOW_STATES : WINDOW_STATES / 2;
    const seen = inBlocks && index <= mergeFrom ? samplesByBlock(x.graph, queries, WINDOW_STATES) : undefined;
    x = encoderLayer(
      index === mergeFrom ? mergePairs(x) : x,
      x,
      scope.at('layers', index),
      config.heads,
      inBlocks,
      seen,
    );
  }
  return layerNorm(x, scope.at('layer_norm'));
}
