import { gelu } from '../nn/activations.ts';
import type { Value } from '../nn/graph.ts';
import { attend, dense, dropout, embedding, joinHeads, layerNorm, linear, splitHeads } from '../nn/layers.ts';
import type { Scope } from '../nn/scope.ts';

/** The fields of a BERT or RoBERTa `config.json` that shape the network. */
export interface BertConfig {
  model_type: string;
  hidden_size: number;
  num_attention_heads: number;
  num_hidden_layers: number;
  layer_norm_eps: number;
  pad_token_id: number;
}

const DROPOUT = 0.1;
/** Added to the attention scores of padding, so that softmax gives it nothing. */
const IGNORED = -1e4;

/** Token ids [batch, length] → [batch, length, width] */
function embedTokens(ids: Value, scope: Scope, config: BertConfig): Value {
  // RoBERTa counts positions from just after its padding id.
  const firstPosition = config.model_type === 'bert' ? 0 : config.pad_token_id + 1;
  const positions = scope
    .at('position_embeddings')
    .parameter('weight')
    .op('Slice', [[firstPosition], ids.shape(1).op('Add', [[firstPosition]])]);
  const firstSegment = scope
    .at('token_type_embeddings')
    .parameter('weight')
    .op('Slice', [[0], [1]]);
  const sum = embedding(ids, scope.at('word_embeddings')).add(positions.add(firstSegment));
  return layerNorm(sum, scope.at('LayerNorm'), config.layer_norm_eps);
}

function encoderLayer(x: Value, mask: Value, scope: Scope, config: BertConfig): Value {
  // A few of RoBERTa's tokens have huge states, which would swamp the others' under one 8-bit scale.
  // Gradients, too, pass only through `dense`.
  const layer = config.model_type === 'roberta' || scope.network.training ? dense : linear;
  const heads = config.num_attention_heads;
  const head = (name: string): Value => splitHeads(layer(x, scope.at('attention.self', name)), heads);
  const addAndNorm = (residual: Value, update: Value, output: Scope): Value => {
    const sum = residual.add(dropout(layer(update, output.at('dense')), scope, DROPOUT));
    return layerNorm(sum, output.at('LayerNorm'), config.layer_norm_eps);
  };

  const attended = attend(head('query'), head('key'), head('value'), config.hidden_size / heads, mask);
  const mixed = addAndNorm(x, joinHeads(attended), scope.at('attention.output'));
  return addAndNorm(mixed, gelu(layer(mixed, scope.at('intermediate.dense'))), scope.at('output'));
}

function trunk(root: Scope): Scope {
  return root.has('roberta.embeddings.word_embeddings.weight') ? root.at('roberta') : root;
}

/** Token ids, and a mask that is 0 on padding, both [batch, length] → states [batch, length, width] */
export function bert(ids: Value, present: Value, root: Scope, config: BertConfig): Value {
  return bertLayers(embedTokens(ids, trunk(root).at('embeddings'), config), present, root, config, 0);
}

/** Takes states through the layers from `first` up. */
export function bertLayers(
  input: Value,
  present: Value,
  root: Scope,
  config: BertConfig,
  first: number,
): Value {
  const scope = trunk(root);
  const mask = present.complement().mul(IGNORED).reshape([0, 1, 1, -1]);
  let states = input;
  for (let layer = first; layer < config.num_hidden_layers; layer++) {
    states = encoderLayer(states, mask, scope.at('encoder.layer', layer), config);
  }
  return states;
}

/** The mean of each text's token states: [batch, length, width] → [batch, width] */
export function meanOfTokens(states: Value, present: Value): Value {
  const shares = present.div(present.op('ReduceSum', [[-1]])).reshape([0, 1, -1]);
  return shares.matmul(states).reshape([0, -1]);
}
