import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Example } from '../../src/core/episode.ts';
import { runningTotals } from '../../src/core/statistics.ts';
import { digest } from '../../src/files/digest.ts';
import { readSafetensors } from '../../src/nn/safetensors.ts';
import { dot, floats, row, type Tensor } from '../../src/nn/tensor.ts';
import { python } from './twin.ts';

/** Each episode's `rob` features as Transformers makes them, in float32. */
export async function float32Roberta(
  episodes: Example[],
  unitLength: boolean,
  work: string,
): Promise<Map<Example, Tensor>> {
  const texts = episodes.map(({ transcript }) => transcript.sentences.map(({ text }) => text));
  const [input, output] = [join(work, 'sentences.json'), join(work, `${digest(texts.flat())}.safetensors`)];
  if (!existsSync(output)) {
    await writeFile(input, JSON.stringify(texts.flat()));
    await python('roberta.py', input, output);
  }
  const vectors = (await readSafetensors(output)).weights.get('vectors')!;
  const [count, width] = vectors.dims as [number, number];
  for (let sentence = 0; unitLength && sentence < count; sentence++) {
    const vector = row(vectors, sentence);
    const length = Math.sqrt(dot(vector, vector));
    vector.set(vector.map((value) => value / length));
  }
  const firsts = runningTotals(texts.map(({ length }) => length));
  return new Map(
    episodes.map((episode, index) => [
      episode,
      floats(vectors.data.slice(firsts[index]! * width, firsts[index + 1]! * width), [
        texts[index]!.length,
        width,
      ]),
    ]),
  );
}
