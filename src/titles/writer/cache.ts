import type { Graph, Value } from '../../nn/graph.ts';
import { sizeOf, type Tensor } from '../../nn/tensor.ts';
import { headSize, type KeysAndValues, type LlamaConfig } from './llama.ts';

/** The system lends pages only as they are touched, so spare room is free, and spares longer texts a second block. */
const HEADROOM = 2;

const ARRAYS = { float32: Float32Array, float16: Uint16Array };

/** How keys and values are kept. */
export type Storage = keyof typeof ARRAYS;

/** Declares the inputs that a `KeyValueCache` of these layers fills, and gives them in float32. */
export function declarePast(
  graph: Graph,
  config: LlamaConfig,
  layers: readonly number[],
  storage: Storage,
): Map<number, KeysAndValues> {
  const shape = ['batch', config.num_key_value_heads, 'past', headSize(config)];
  const part = (index: number): Value => graph.input(`past.${index}`, storage, shape).cast('float32');
  return new Map(
    layers.map((layer, place) => [layer, { keys: part(2 * place), values: part(2 * place + 1) }]),
  );
}

/** How much a `KeyValueCache` holds. `capacity` is in tokens, for each text. */
export interface Room {
  storage: Storage;
  layers: number;
  texts: number;
  capacity: number;
}

/** Room for the keys and values of a batch of texts, so that reading on copies none of them. */
export class KeyValueCache {
  /** Each layer's keys and then its values, as [batch, key heads, capacity, head size]. */
  readonly parts: Tensor<Storage>[];
  readonly #capacity: number;
  readonly #memory: Tensor<Storage>['data'];

  /** It takes over the memory of a `spent` cache that is large enough, as masks hide what that held. */
  constructor(config: LlamaConfig, { storage, layers, texts, capacity }: Room, spent?: KeyValueCache) {
    const dims = [texts, config.num_key_value_heads, capacity, headSize(config)];
    this.#capacity = capacity;
    const [count, size] = [2 * layers, sizeOf(dims)];
    const fits = spent && spent.#memory.length >= count * size;
    const memory = fits ? spent.#memory : new ARRAYS[storage](HEADROOM * count * size);
    this.#memory = memory;
    this.parts = Array.from({ length: count }, (_, part) => ({
      type: storage,
      data: memory.subarray(part * size, (part + 1) * size),
      dims,
    }));
  }

  get inputs(): Record<string, Tensor<Storage>> {
    return Object.fromEntries(this.parts.map((part, index) => [`past.${index}`, part]));
  }

  /** Copies in parts that are laid out like its own, from text number `firstText` and token number `slot` on. */
  write(added: readonly Tensor<Storage>[], firstText: number, slot: number): void {
    added.forEach(({ data, dims }, index) => {
      const [texts, heads, tokens, size] = dims as [number, number, number, number];
      for (let head = 0; head < texts * heads; head++) {
        const run = data.subarray(head * tokens * size, (head + 1) * tokens * size);
        this.parts[index]!.data.set(run, ((firstText * heads + head) * this.#capacity + slot) * size);
      }
    });
  }
}
