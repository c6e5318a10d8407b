// A decoder-only transformer in Llama's layout, which SmolLM2 shares.
import { silu, softmax } from '../../nn/activations.ts';
import type { Graph, Value } from '../../nn/graph.ts';
import { concat, dense, embedding, joinHeads, rmsNorm, splitAt, splitHeads } from '../../nn/layers.ts';
import type { Scope } from '../../nn/scope.ts';
import { fromColumns } from '../../nn/tensor.ts';

/** The fields of a `config.json` that shape the network. */
export interface LlamaConfig {
  hidden_size: number;
  intermediate_size: number;
  num_hidden_layers: number;
  num_attention_heads: number;
  num_key_value_heads: number;
  rms_norm_eps: number;
  rope_theta: number;
  vocab_size: number;
}

/** One layer's keys and values, each [batch, key heads, tokens, head size]. */
export interface KeysAndValues {
  keys: Value;
  values: Value;
}

export const MOST_POSITIONS = 1024;
/** Added to the attention score of a token that may not be seen. */
export const UNSEEN = -1e4;

const MATRICES = [
  ...['q', 'k', 'v', 'o'].map((name) => `self_attn.${name}_proj`),
  ...['gate', 'up', 'down'].map((name) => `mlp.${name}_proj`),
];

export function headSize(config: LlamaConfig): number {
  return config.hidden_size / config.num_attention_heads;
}

/** The numbers of the layers, from 0. */
export function layersOf(config: LlamaConfig): number[] {
  return Array.from({ length: config.num_hidden_layers }, (_, layer) => layer);
}

/** The names of these layers' linear layers, which are those that take adapters. */
export function linearLayers(layers: readonly number[]): string[] {
  return layers.flatMap((layer) => MATRICES.map((matrix) => `model.layers.${layer}.${matrix}`));
}

/** Rotary position embedding (Su et al. 2021), for [batch, tokens, heads × head size]. */
function rotation(graph: Graph, positions: Value, config: LlamaConfig): (x: Value) => Value {
  const pairs = headSize(config) / 2;
  const table = (wave: (angle: number) => number): Value => {
    const column = (pair: number): number[] =>
      Array.from({ length: MOST_POSITIONS }, (_, at) => wave(at * config.rope_theta ** (-pair / pairs)));
    const columns = Array.from({ length: pairs }, (_, pair) => column(pair));
    return graph.constant(fromColumns(columns, MOST_POSITIONS));
  };
  const [cosines, sines] = [table(Math.cos), table(Math.sin)];
  const turn = (x: Value, by: Value): Value =>
    x.op('com.microsoft.RotaryEmbedding', [positions, cosines, by]);
  return (x) => turn(x, sines).withGradient([x, (up) => turn(up, sines.op('Neg'))]);
}

/** Declares `ids` [batch, new], and gives their states [batch, new, width]. */
export function embedTokens(root: Scope): Value {
  // Given the inputs' shapes, ONNX Runtime spends seconds looking for buffers that it could share.
  return embedding(root.network.graph.input('ids', 'int32'), root.at('model.embed_tokens'));
}

/**
 * Declares `positions` [batch, new] and `mask` [batch, 1, new, past + new], and takes the new tokens' `states`
 * through the layers that have a `past`. Returns their states after each, and what they add to its past.
 */
export function decoderLayers(
  states: Value,
  root: Scope,
  config: LlamaConfig,
  past: ReadonlyMap<number, KeysAndValues>,
): { layers: Value[]; added: KeysAndValues[] } {
  const { graph } = root.network;
  const { num_attention_heads: heads, num_key_value_heads: keyHeads, rms_norm_eps: epsilon } = config;
  const size = headSize(config);
  const rotate = rotation(graph, graph.input('positions', 'int32').cast('int64'), config);
  // The query heads that share a key head are stacked along the tokens, so the mask repeats for each.
  const mask = graph.input('mask', 'float32').op('Tile', [[1, 1, heads / keyHeads, 1]]);

  const added: KeysAndValues[] = [];
  const attention = (x: Value, scope: Scope, earlier: KeysAndValues): Value => {
    const queries = splitHeads(rotate(dense(x, scope.at('q_proj'))), heads).reshape([0, keyHeads, -1, size]);
    const keys = splitHeads(rotate(dense(x, scope.at('k_proj'))), keyHeads);
    const values = splitHeads(dense(x, scope.at('v_proj')), keyHeads);
    added.push({ keys, values });
    // The past is long and the new tokens are few, so their scores are joined, and not their keys.
    const scores = [earlier.keys, keys].map((part) =>
      queries.matmul(part, { flipRight: true, scale: size ** -0.5 }),
    );
    const [onPast, onNew] = splitAt(softmax(concat(scores).add(mask)), earlier.keys.shape(2, 3));
    const attended = onPast.matmul(earlier.values).add(onNew.matmul(values));
    return dense(joinHeads(attended.reshape([0, heads, -1, size])), scope.at('o_proj'));
  };
  const feedForward = (x: Value, scope: Scope): Value =>
    dense(silu(dense(x, scope.at('gate_proj'))).mul(dense(x, scope.at('up_proj'))), scope.at('down_proj'));

  let x = states;
  const layers: Value[] = [];
  for (const [index, earlier] of past) {
    const layer = root.at('model.layers', index);
    x = x.add(attention(rmsNorm(x, layer.at('input_layernorm'), epsilon), layer.at('self_attn'), earlier));
    x = x.add(feedForward(rmsNorm(x, layer.at('post_attention_layernorm'), epsilon), layer.at('mlp')));
    layers.push(x);
  }
  return { layers, added };
}

/** The last layer's states, as the output layer takes them. */
export function finalStates(states: Value, root: Scope, config: LlamaConfig): Value {
  return rmsNorm(states, root.at('model.norm'), config.rms_norm_eps);
}

/** States [..., width] → the next token's logits [..., vocabulary]. The output layer is the embedding table. */
export function nextTokenLogits(states: Value, root: Scope): Value {
  return dense(states, root.at('model.embed_tokens'));
}
