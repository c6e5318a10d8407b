// New tokens as the language model takes them.
import { type AnyTensor, floats, int32s } from '../../nn/tensor.ts';
import { UNSEEN } from './llama.ts';

/** A token to read, and which others it attends to besides itself. */
export interface NewToken {
  id: number;
  position: number;
  /** It sees the cache's first `prompt` slots. */
  prompt: number;
  /** Further slots that it sees. Those from the cache's capacity on are the tokens that are read with it. */
  slots: readonly number[];
}

/** Tokens that follow each other, after a prompt of `prompt` tokens in a cache with this `capacity`. */
export function inSequence(ids: readonly number[], prompt: number, capacity: number): NewToken[] {
  const slots = ids.map((_, index) => capacity + index);
  return ids.map((id, index) => ({ id, position: prompt + index, prompt, slots: slots.slice(0, index) }));
}

/** The network's inputs, from as many new tokens for each text in a cache with this `capacity`. */
export function tokenInputs(texts: readonly NewToken[][], capacity: number): Record<string, AnyTensor> {
  const dims = [texts.length, texts[0]!.length];
  const tokens = texts.flat();
  const seen = capacity + dims[1]!;
  const mask = new Float32Array(tokens.length * seen).fill(UNSEEN);
  tokens.forEach(({ prompt, slots }, index) => {
    mask.fill(0, index * seen, index * seen + prompt);
    for (const slot of [...slots, capacity + (index % dims[1]!)]) mask[index * seen + slot] = 0;
  });
  return {
    ids: int32s(
      tokens.map(({ id }) => id),
      dims,
    ),
    positions: int32s(
      tokens.map(({ position }) => position),
      dims,
    ),
    mask: floats(mask, [dims[0]!, 1, dims[1]!, seen]),
  };
}
