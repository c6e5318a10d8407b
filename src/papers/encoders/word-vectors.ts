import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { SegueError } from '../../core/errors.ts';
import type { Task } from '../../core/task.ts';
import type { EncoderCode } from '../../features/encoder.ts';
import { bareWord } from '../../features/words.ts';
import { withFile } from '../../files/file-error.ts';
import { addScaled, floats, row, type Weights, zeros } from '../../nn/tensor.ts';
import { splitAtSpaces } from '../../transcripts/markup.ts';

/** The model file keeps the vectors, so it takes only the first: published files list common words first. */
const MOST_WORDS = 50_000;

/** Reads the text format of fastText and GloVe. The words are kept as the bytes of one a line. */
async function readVectors(path: string, { signal }: Task): Promise<Weights> {
  const vectors = new Map<string, Float32Array>();
  let [width, number] = [0, 0];
  const input = createReadStream(path);
  try {
    for await (const line of createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY })) {
      signal?.throwIfAborted();
      const fields = line.replace(/^\ufeff|[ \t]+$/g, '').split(/[ \t]/);
      // fastText opens with the number of words and their width.
      if (++number === 1 && /^\d+ \d+$/.test(fields.join(' '))) continue;
      if (!line.trim()) continue;
      width ||= fields.length - 1;
      const vector = Float32Array.from(fields.slice(-width), Number);
      if (fields.length <= width || !vector.every(Number.isFinite) || width === 0) {
        const message = `Line ${number} of ${path} is not a word and its vector; give a file in fastText's or GloVe's text format.`;
        throw new SegueError('input', message);
      }
      vectors.set(fields.slice(0, -width).join(' ').normalize(), vector);
      if (vectors.size === MOST_WORDS) break;
    }
  } finally {
    input.destroy();
  }
  if (vectors.size === 0) throw new SegueError('input', `${path} holds no word vectors; give a whole copy.`);
  const table = zeros([vectors.size, width]);
  for (const [index, vector] of [...vectors.values()].entries()) row(table, index).set(vector);
  const words = floats(Float32Array.from(Buffer.from([...vectors.keys()].join('\n'))));
  return new Map(Object.entries({ table, words }));
}

/** A word's vector, or the mean over a sentence's words. An unknown word counts as zeros. */
export const txt: EncoderCode = {
  async read(file, _runtime, task) {
    if (file) return withFile('read', file, () => readVectors(file, task));
    const message =
      'The txt encoder needs word vectors; give a fastText or GloVe text file as --weights txt=FILE.';
    throw new SegueError('usage', message);
  },
  async load(_resources, learned) {
    const table = learned.get('table')!;
    const words = Buffer.from(Uint8Array.from(learned.get('words')!.data))
      .toString()
      .split('\n');
    const places = new Map(words.map((word, index) => [word, index]));
    const find = (word: string): number | undefined =>
      places.get(word) ?? places.get(word.toLowerCase()) ?? places.get(word.toLowerCase().split(/['-]/)[0]!);
    return {
      async encode({ transcript: { sentences } }) {
        const features = zeros([sentences.length, table.dims[1]!]);
        sentences.forEach(({ text }, index) => {
          const found = splitAtSpaces(text).map((word) => find(bareWord(word)));
          for (const place of found)
            if (place !== undefined) addScaled(row(features, index), row(table, place), 1 / found.length);
        });
        return features;
      },
    };
  },
};
