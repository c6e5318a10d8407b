// What the decoder reads again at every step. ONNX Runtime copies outputs but reads inputs in place, so
// these tensors live here, in buffers that are allocated once, and the graph returns only what is new.
import { type AnyTensor, bytesOf, floats, type Tensor } from '../../nn/tensor.ts';
import { HEAD_SIZE, type WhisperConfig } from './config.ts';

type Data = AnyTensor['data'];

/** One tensor of every window. `dims` and `size` are those of a single window's. */
type Stack = Omit<AnyTensor, 'data'> & { size: number; data: Data };

/** Room for the text grows by this many tokens at a time: the decoder reads all of it, used or not. */
const GROWTH = 8;

/** Each window's audio, as the hearing graph gives it, stacked along the first axis. */
export class AudioCache {
  readonly #stacks = new Map<string, Stack>();
  readonly #rows: number;

  constructor(rows: number) {
    this.#rows = rows;
  }

  set(row: number, tensors: Record<string, AnyTensor>): void {
    for (const [name, tensor] of Object.entries(tensors)) {
      const { type, dims, data } = tensor;
      if (!this.#stacks.has(name)) {
        const stack = new (data.constructor as new (length: number) => Data)(this.#rows * data.length);
        this.#stacks.set(name, { type, dims, size: data.length, data: stack });
      }
      new Uint8Array(this.#stacks.get(name)!.data.buffer).set(bytesOf(tensor), row * data.byteLength);
    }
  }

  move(from: number, to: number): void {
    for (const { size, data } of this.#stacks.values())
      data.copyWithin(to * size, from * size, (from + 1) * size);
  }

  /** Views of the rows from `start` up to `end`. */
  view(start: number, end: number): Record<string, AnyTensor> {
    const views = [...this.#stacks].map(([name, { type, dims, size, data }]) => [
      name,
      {
        type,
        data: data.subarray(start * size, end * size),
        dims: [end - start, ...dims.slice(1)],
      },
    ]);
    return Object.fromEntries(views);
  }
}

/** The keys and values of each window's tokens so far, as [rows, heads, room, size]. */
export class TextCache {
  readonly #stacks = new Map<string, Float32Array>();
  readonly #heads: number;
  #room = GROWTH;
  /** How many tokens each row holds. */
  length = 0;

  constructor(rows: number, { heads, decoderLayers, positions }: WhisperConfig) {
    this.#heads = heads;
    for (let layer = 0; layer < decoderLayers; layer++) {
      for (const part of ['keys', 'values']) {
        // The system lends pages only as they are touched, and few texts fill a quarter of this.
        this.#stacks.set(
          `text.${layer}.${part}`,
          new Float32Array(rows * heads * (positions + GROWTH) * HEAD_SIZE),
        );
      }
    }
  }

  clear(): void {
    this.length = 0;
    this.#room = GROWTH;
  }

  /** Adds a step's `new.` outputs, each [rows, heads, 1, size]. */
  append(outputs: Record<string, Tensor>): void {
    const stride = this.#room * HEAD_SIZE;
    if (this.length === this.#room) this.#room += GROWTH;
    const newStride = this.#room * HEAD_SIZE;
    for (const [name, stack] of this.#stacks) {
      const { data } = outputs[`new.${name}`]!;
      // More room moves each head further along, so the last goes first.
      for (let head = data.length / HEAD_SIZE - 1; head >= 0; head--) {
        if (newStride > stride) stack.copyWithin(head * newStride, head * stride, (head + 1) * stride);
        stack.set(
          data.subarray(head * HEAD_SIZE, (head + 1) * HEAD_SIZE),
          head * newStride + this.length * HEAD_SIZE,
        );
      }
    }
    this.length++;
  }

  move(from: number, to: number): void {
    const size = this.#heads * this.#room * HEAD_SIZE;
    for (const stack of this.#stacks.values()) stack.copyWithin(to * size, from * size, (from + 1) * size);
  }

  view(rows: number): Record<string, Tensor> {
    const dims = [rows, this.#heads, this.#room, HEAD_SIZE];
    const size = rows * this.#heads * this.#room * HEAD_SIZE;
    return Object.fromEntries(
      [...this.#stacks].map(([name, stack]) => [name, floats(stack.subarray(0, size), dims)]),
    );
  }
}
