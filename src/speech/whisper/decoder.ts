import { softmax } from '../../nn/activations.ts';
import type { Value } from '../../nn/graph.ts';
import { concat, dense, embedding, layerNorm } from '../../nn/layers.ts';
import type { Scope } from '../../nn/scope.ts';
import { type Memory, recall } from './attention.ts';
import { HEAD_SCALE, HEAD_SIZE, type WhisperConfig } from './config.ts';
import { feedForward } from './layers.ts';

/** One layer's keys and values for tokens of the text, each [batch, heads, tokens, size]. */
export interface TextMemory {
  keys: Value;
  values: Value;
}

export interface StepInputs {
  /** [batch]: each window's newest token. */
  tokens: Value;
  /** A scalar: how many tokens came before. */
  position: Value;
  /** For each layer, the earlier tokens. What stands at `position` and beyond is ignored. */
  text: TextMemory[];
  /** For each layer, the windows' audio. */
  audio: Memory[];
}

export interface StepOutputs {
  /** [batch, vocabulary]: for the next token. */
  logits: Value;
  /** [batch, states]: where the alignment heads listened for it. */
  alignment: Value;
  /** For each layer, the newest token's keys and values. */
  text: TextMemory[];
}

/** [batch, width] → [batch, heads, 1, size] */
function toHeads(x: Value): Value {
  return x.reshape([0, -1, 1, HEAD_SIZE]);
}

/** The newest token attends to the earlier ones and to itself, without copying them into one tensor. */
function attendToText(query: Value, earlier: TextMemory, newest: TextMemory, mask: Value): Value {
  const score = ({ keys }: TextMemory): Value => query.matmul(keys, { flipRight: true, scale: HEAD_SCALE });
  const weights = softmax(concat([score(newest), score(earlier).add(mask)]));
  const onNewest = weights.op('Slice', [[0], [1], [-1]]);
  const onEarlier = weights.op('Slice', [[1], [Number.MAX_SAFE_INTEGER], [-1]]);
  return onEarlier.matmul(earlier.values).add(onNewest.mul(newest.values));
}

/** [tokens]: 0 before `position`, and minus infinity from there on. */
function maskFrom(position: Value, { keys }: TextMemory): Value {
  const places = keys.graph.op('Range', [0, keys.shape(2, 3).op('Squeeze').cast('float32'), 1]);
  return places.op('Less', [position.cast('float32')]).op('Where', [0, -Infinity]);
}

/** One step of Whisper's text decoder, for a batch of windows. `root` is the top of the model's weights. */
export function decodeStep(inputs: StepInputs, root: Scope, config: WhisperConfig): StepOutputs {
  const scope = root.at('model.decoder');
  const mask = maskFrom(inputs.position, inputs.text[0]!);
  const text: TextMemory[] = [];
  const listening: Value[] = [];

  const place = scope.parameter('embed_positions.weight').op('Gather', [inputs.position]);
  let x = embedding(inputs.tokens, scope.at('embed_tokens')).add(place);
  for (let index = 0; index < config.decoderLayers; index++) {
    const layer = scope.at('layers', index);
    const normed = layerNorm(x, layer.at('self_attn_layer_norm'));
    const project = (name: string): Value => toHeads(dense(normed, layer.at('self_attn', name)));
    const newest = { keys: project('k_proj'), values: project('v_proj') };
    const read = attendToText(project('q_proj'), inputs.text[index]!, newest, mask);
    x = x.add(dense(read.reshape([0, -1]), layer.at('self_attn.out_proj')));

    const query = dense(layerNorm(x, layer.at('encoder_attn_layer_norm')), layer.at('encoder_attn.q_proj'));
    const heard = recall(toHeads(query), inputs.audio[index]!);
    x = x.add(dense(heard.context.reshape([0, -1]), layer.at('encoder_attn.out_proj')));
    x = feedForward(x, layer);

    text.push(newest);
    listening.push(heard.weights);
  }
  const aligning = config.alignmentHeads.map(([layer, head]) =>
    listening[layer]!.op('Gather', [[head]], { axis: 1 }),
  );
  return {
    logits: dense(layerNorm(x, scope.at('layer_norm')), scope.at('embed_tokens')),
    alignment: x.graph.op('Mean', aligning).reshape([0, -1]),
    text,
  };
}
