import type { Graph } from '../../nn/graph.ts';
import { floats, sizeOf, type Tensor } from '../../nn/tensor.ts';
import { headSize, type KeysAndValues, type LlamaConfig } from './llama.ts';

/** The system lends pages only as they are touched, so spare room is free, and spares longer texts a second block. */
const HEADROOM = 2;

/** Declares the inputs that a `KeyValueCache` fills. */
export function declarePast(graph: Graph, config: LlamaConfig): KeysAndValues[] {
  const part = (index: number) =>
    graph.input(`past.${index}`, 'float32', ['batch', config.num_key_value_heads, 'past', headSize(config)]);
  return Array.from({ length: config.num_hidden_layers }, (_, layer) => ({
    keys: part(2 * layer),
    values: part(2 * layer + 1),
  }));
}

/** Room for the keys and values of a batch of texts, so that reading on copies none of them. */
export class KeyValueCache {
  /** Each layer's keys and then its values, as [batch, key heads, capacity, head size]. */
  readonly parts: Tensor[];
  readonly capacity: number;
  readonly #memory: Float32Array;

  /** It takes over the memory of a `spent` cache that is large enough, as masks hide what that held. */
  constructor(config: LlamaConfig, batch: number, capacity: number, spent?: KeyValueCache) {
    const dims = [batch, config.num_key_value_heads, capacity, headSize(config)];
    this.capacity = capacity;
    const [count, size] = [2 * config.num_hidden_layers, sizeOf(dims)];
    const spare = spent ? spent.#memory : new Float32Array();
    const memory = spare.length >= count * size ? spare : new Float32Array(HEADROOM * count * size);
    this.#memory = memory;
    this.parts = Array.from({ length: count }, (_, part) =>
      floats(memory.subarray(part * size, (part + 1) * size), dims),
    );
  }

  get inputs(): Record<string, Tensor> {
    return Object.fromEntries(this.parts.map((part, index) => [`past.${index}`, part]));
  }

  /** Copies in parts that are laid out like its own, from text number `firstText` and token number `slot` on. */
  write(added: readonly Tensor[], firstText: number, slot: number): void {
    added.forEach(({ data, dims }, index) => {
      const [texts, heads, tokens, size] = dims as [number, number, number, number];
      for (let head = 0; head < texts * heads; head++) {
        const run = data.subarray(head * tokens * size, (head + 1) * tokens * size);
        this.parts[index]!.data.set(run, ((firstText * heads + head) * this.capacity + slot) * size);
      }
    });
  }
}
