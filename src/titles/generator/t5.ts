// T5 version 1.1 (Raffel et al. 2020; Shazeer 2020). Training and writing both use this one definition.
import { tanhGelu } from '../../nn/activations.ts';
import type { Value } from '../../nn/graph.ts';
import { attend, dense, dropout, embedding, joinHeads, rmsNorm, splitHeads } from '../../nn/layers.ts';
import type { Scope } from '../../nn/scope.ts';
import { floats, row } from '../../nn/tensor.ts';

/** The fields of a T5 `config.json` that shape the network. */
export interface T5Config {
  d_kv: number;
  num_heads: number;
  num_layers: number;
  num_decoder_layers: number;
  relative_attention_num_buckets: number;
  relative_attention_max_distance: number;
  layer_norm_epsilon: number;
  dropout_rate: number;
  vocab_size: number;
}

/** What one layer attends to, each [batch, heads, length, size]. */
export interface Memory {
  keys: Value;
  values: Value;
}

/** What the decoder is given. */
export interface Prefix {
  /** [batch, length] */
  ids: Value;
  /** [length, earlier + length]: each token's place less that of the one attending to it. Later ones are hidden. */
  offsets: Value;
  /** For each layer, the tokens before `ids`. */
  earlier?: Memory[];
}

/** Pads rows, and opens every text that the decoder writes. */
export const START = 0;
/** Closes every text. */
export const END = 1;

/** Added to the attention scores of hidden tokens, so that softmax gives them nothing. */
const IGNORED = -1e4;

/** Half of the buckets hold one distance each, and the others ever longer stretches. */
function bucketOf(distance: number, buckets: number, farthest: number): number {
  const exact = buckets / 2;
  if (distance < exact) return distance;
  const share = Math.log2(distance / exact) / Math.log2(farthest / exact);
  return Math.min(buckets - 1, exact + Math.floor(share * exact));
}

/** [batch, length] → the offsets [length, length] among tokens that stand in a row. */
export function offsetsInOrder(ids: Value): Value {
  const places = ids.graph.op('Range', [0, ids.shape(1).op('Squeeze').cast('float32'), 1]);
  return places.sub(places.reshape([-1, 1]));
}

/** [batch, length], 0 on padding → what to add to attention scores. */
export function paddingMask(present: Value): Value {
  return present.complement().mul(IGNORED).reshape([0, 1, 1, -1]);
}

/** The encoder and the decoder, given the top of the model's weights. */
export class T5 {
  readonly #root: Scope;
  readonly #config: T5Config;

  constructor(root: Scope, config: T5Config) {
    this.#root = root;
    this.#config = config;
  }

  /** Reads token ids [batch, length], and gives what each of the decoder's layers will attend to. */
  encode(ids: Value, mask?: Value): Memory[] {
    const positions = this.#positionBias('encoder', offsetsInOrder(ids));
    const bias = mask ? positions.add(mask) : positions;
    let x = this.#dropout(embedding(ids, this.#root.at('shared')));
    for (let index = 0; index < this.#config.num_layers; index++) {
      const block = this.#root.at('encoder.block', index, 'layer');
      const attention = block.at('0.SelfAttention');
      x = this.#update(x, block.at(0), (normed) =>
        this.#attend(normed, this.#memorise(normed, attention), attention, bias),
      );
      x = this.#feedForward(x, block.at(1));
    }
    const states = this.#finish(x, 'encoder');
    return Array.from({ length: this.#config.num_decoder_layers }, (_, index) =>
      this.#memorise(states, this.#root.at('decoder.block', index, 'layer.1.EncDecAttention')),
    );
  }

  /** The states [batch, length, width] that the head turns into logits, and each layer's memory of all tokens so far. */
  decode(
    { ids, offsets, earlier }: Prefix,
    source: Memory[],
    mask?: Value,
  ): { states: Value; written: Memory[] } {
    const bias = this.#positionBias('decoder', offsets);
    const written: Memory[] = [];
    let x = this.#dropout(embedding(ids, this.#root.at('shared')));
    for (const [index, memory] of source.entries()) {
      const block = this.#root.at('decoder.block', index, 'layer');
      const attention = block.at('0.SelfAttention');
      x = this.#update(x, block.at(0), (normed) => {
        const newest = this.#memorise(normed, attention);
        written.push(earlier ? extend(earlier[index]!, newest) : newest);
        return this.#attend(normed, written[index]!, attention, bias);
      });
      x = this.#update(x, block.at(1), (normed) =>
        this.#attend(normed, memory, block.at('1.EncDecAttention'), mask),
      );
      x = this.#feedForward(x, block.at(2));
    }
    return { states: this.#finish(x, 'decoder'), written };
  }

  /** Offsets [queries, keys] → [heads, queries, keys]. A stack's first layer holds the table for all. */
  #positionBias(stack: 'encoder' | 'decoder', offsets: Value): Value {
    const { relative_attention_num_buckets: buckets, relative_attention_max_distance: farthest } =
      this.#config;
    const heads = this.#config.num_heads;
    const learned = this.#root.tensor(
      `${stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight`,
    );
    const biasAt = (offset: number): number[] => {
      if (stack === 'decoder')
        return offset > 0
          ? Array(heads).fill(IGNORED)
          : [...row(learned, bucketOf(-offset, buckets, farthest))];
      return [
        ...row(learned, bucketOf(Math.abs(offset), buckets / 2, farthest) + (offset > 0 ? buckets / 2 : 0)),
      ];
    };
    const rows = Array.from({ length: 2 * farthest + 1 }, (_, place) => biasAt(place - farthest));
    const table = offsets.graph.constant(floats(rows.flat(), [rows.length, heads]));
    const places = offsets.op('Clip', [-farthest, farthest]).add(farthest).cast('int32');
    return table.op('Gather', [places]).transpose(2, 0, 1);
  }

  #memorise(x: Value, scope: Scope): Memory {
    return { keys: this.#heads(x, scope.at('k')), values: this.#heads(x, scope.at('v')) };
  }

  /** T5 leaves the scores unscaled. */
  #attend(x: Value, { keys, values }: Memory, scope: Scope, bias?: Value): Value {
    return dense(joinHeads(attend(this.#heads(x, scope.at('q')), keys, values, 1, bias)), scope.at('o'));
  }

  #heads(x: Value, scope: Scope): Value {
    return splitHeads(dense(x, scope), this.#config.num_heads);
  }

  #feedForward(x: Value, layer: Scope): Value {
    const scope = layer.at('DenseReluDense');
    return this.#update(x, layer, (normed) => {
      const gated = tanhGelu(dense(normed, scope.at('wi_0'))).mul(dense(normed, scope.at('wi_1')));
      return dense(this.#dropout(gated), scope.at('wo'));
    });
  }

  #update(x: Value, layer: Scope, change: (normed: Value) => Value): Value {
    return x.add(this.#dropout(change(rmsNorm(x, layer.at('layer_norm'), this.#config.layer_norm_epsilon))));
  }

  #finish(x: Value, stack: string): Value {
    return this.#dropout(
      rmsNorm(x, this.#root.at(stack, 'final_layer_norm'), this.#config.layer_norm_epsilon),
    );
  }

  #dropout(x: Value): Value {
    return dropout(x, this.#root, this.#config.dropout_rate);
  }
}

function extend(earlier: Memory, newest: Memory): Memory {
  const join = (part: keyof Memory): Value => earlier[part].op('Concat', [newest[part]], { axis: 2 });
  return { keys: join('keys'), values: join('values') };
}
