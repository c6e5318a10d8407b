// The two graphs that recognition runs: one hears a window, and one picks a token for each of a batch.

import { SAMPLE_RATE } from '../../audio/decode.ts';
import { softmax } from '../../nn/activations.ts';
import { Graph, type Value } from '../../nn/graph.ts';
import { linear } from '../../nn/layers.ts';
import { type Precision, Scope } from '../../nn/scope.ts';
import { floats, type Weights } from '../../nn/tensor.ts';
import { MEMORY_PARTS, type Memory, memorise } from './attention.ts';
import { HEAD_SIZE, type WhisperConfig, WINDOW_SECONDS } from './config.ts';
import { decodeStep, type TextMemory } from './decoder.ts';
import { encodeAudio } from './encoder.ts';

/** Built graphs are kept on disk. Raise this with any change to what they compute. */
export const GRAPH_VERSION = 9;

/** `samples` [480000] → `audio.<layer>.<part>`: what each of the decoder's layers attends to. */
export function hearingGraph(weights: Weights, config: WhisperConfig, precision: Precision): Graph {
  const graph = new Graph();
  const root = new Scope({ graph, weights, precision });
  const samples = graph.input('samples', 'float32', [WINDOW_SECONDS * SAMPLE_RATE]);
  const states = encodeAudio(samples, root, config, precision === 'int8');
  for (let layer = 0; layer < config.decoderLayers; layer++) {
    const scope = root.at('model.decoder.layers', layer, 'encoder_attn');
    const project = (name: string): Value => linear(states, scope.at(name));
    const memory = memorise(project('k_proj'), project('v_proj'), config.heads, precision);
    for (const [part, value] of Object.entries(memory)) graph.output(`audio.${layer}.${part}`, value);
  }
  return graph;
}

/** 1 for the tokens that may be picked: spoken text, and its end. */
function allowedTokens({ tokens, suppressed }: WhisperConfig, vocabulary: number): Float32Array {
  const allowed = new Float32Array(vocabulary).fill(1, 0, tokens.end + 1);
  for (const token of suppressed) allowed[token] = 0;
  return allowed;
}

/**
 * `tokens`, `position`, `audio.<layer>.<part>` and `text.<layer>.<part>` → the best allowed `token` and its
 * `probability`, the probabilities of the `special` tokens (from the end token on), the `alignment`, and
 * `new.text.<layer>.<part>`. Choosing inside the graph saves copying 52,000 logits a window out of it.
 */
export function steppingGraph(weights: Weights, config: WhisperConfig, precision: Precision): Graph {
  const graph = new Graph();
  const root = new Scope({ graph, weights, precision });
  const layers = Array.from({ length: config.decoderLayers }, (_, layer) => layer);
  const audioOf = (layer: number): Memory => {
    const parts = Object.entries(MEMORY_PARTS[precision]);
    return Object.fromEntries(
      parts.map(([part, type]) => [part, graph.input(`audio.${layer}.${part}`, type)]),
    ) as Memory;
  };
  const textOf = (layer: number): TextMemory => {
    const shape = ['batch', config.heads, 'tokens', HEAD_SIZE];
    const input = (part: string): Value => graph.input(`text.${layer}.${part}`, 'float32', shape);
    return { keys: input('keys'), values: input('values') };
  };
  const { logits, alignment, text } = decodeStep(
    {
      tokens: graph.input('tokens', 'int32', ['batch']),
      position: graph.input('position', 'int32', []),
      audio: layers.map(audioOf),
      text: layers.map(textOf),
    },
    root,
    config,
  );

  const probabilities = softmax(logits);
  const vocabulary = root.tensor('model.decoder.embed_tokens.weight').dims[0]!;
  const allowed = graph.constant(floats(allowedTokens(config, vocabulary)));
  const [probability, token] = graph.multiOp('TopK', [probabilities.mul(allowed), [1]], 2);
  graph.output('token', token!.cast('int32'));
  graph.output('probability', probability!);
  graph.output(
    'special',
    probabilities.op('Slice', [[config.tokens.end], [config.tokens.noTimestamps], [1]]),
  );
  graph.output('alignment', alignment);
  for (const [layer, { keys, values }] of text.entries()) {
    graph.output(`new.text.${layer}.keys`, keys);
    graph.output(`new.text.${layer}.values`, values);
  }
  return graph;
}
