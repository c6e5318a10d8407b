// Prompts as the language model has read them, kept on disk in 8 bits: about 5 MB each.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFileAtomic } from '../../src/files/atomic.ts';
import { digest } from '../../src/files/digest.ts';
import { floats, type Tensor } from '../../src/nn/tensor.ts';
import type { LanguageModel } from '../../src/titles/writer/language-model.ts';
import { headSize, MOST_POSITIONS } from '../../src/titles/writer/llama.ts';

/** Gives a prompt's keys and values. */
export type PromptReader = (ids: readonly number[]) => Promise<Tensor[]>;

/** Keys have a few large channels, so each channel of each head gets a scale of its own. */
function encode(parts: readonly Tensor[]): Uint8Array[] {
  const [, heads, tokens, size] = parts[0]!.dims as [number, number, number, number];
  const scales = new Float32Array(parts.length * heads * size).fill(1e-9);
  const bytes = new Int8Array(scales.length * tokens);
  for (let head = 0; head < parts.length * heads; head++) {
    const run = tokens * size;
    const data = parts[Math.floor(head / heads)]!.data.subarray((head % heads) * run);
    const own = scales.subarray(head * size);
    for (let at = 0; at < run; at += size)
      for (let channel = 0; channel < size; channel++)
        own[channel] = Math.max(own[channel]!, Math.abs(data[at + channel]!) / 127);
    for (let at = 0; at < run; at += size)
      for (let channel = 0; channel < size; channel++)
        bytes[head * run + at + channel] = Math.floor(data[at + channel]! / own[channel]! + 0.5);
  }
  return [new Uint8Array(scales.buffer), new Uint8Array(bytes.buffer)];
}

function decode(
  file: Buffer,
  memory: Float32Array,
  count: number,
  dims: [1, heads: number, tokens: number, size: number],
): Tensor[] {
  const [, heads, tokens, size] = dims;
  const scales = new Float32Array(file.buffer, file.byteOffset, count * heads * size);
  const bytes = new Int8Array(file.buffer, file.byteOffset + scales.byteLength, scales.length * tokens);
  const data = memory.subarray(0, bytes.length);
  for (let head = 0, at = 0; head < count * heads; head++)
    for (let token = 0; token < tokens; token++)
      for (let channel = head * size; channel < (head + 1) * size; channel++, at++)
        data[at] = bytes[at]! * scales[channel]!;
  const length = data.length / count;
  return Array.from({ length: count }, (_, part) =>
    floats(data.subarray(part * length, (part + 1) * length), dims),
  );
}

/** Reads each prompt once, however many runs ask for it. A result lasts only until the next call. */
export function storedPrompts(folder: string, model: LanguageModel): PromptReader {
  const { config } = model;
  const parts = 2 * config.num_hidden_layers;
  const memory = new Float32Array(parts * config.num_key_value_heads * MOST_POSITIONS * headSize(config));
  return async (ids) => {
    const path = join(folder, `${digest([ids.join()])}.prompt`);
    if (existsSync(path)) {
      return decode(await readFile(path), memory, parts, [
        1,
        config.num_key_value_heads,
        ids.length,
        headSize(config),
      ]);
    }
    const read = await model.readPrompt(ids);
    await writeFileAtomic(path, encode(read));
    return read;
  };
}
