import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Episode, Example } from '../../core/episode.ts';
import { messageOf, SegueError } from '../../core/errors.ts';
import type { EncoderCode } from '../../features/encoder.ts';
import { episodeStem } from '../../files/episodes.ts';
import { withFile } from '../../files/file-error.ts';
import type { Tensor } from '../../nn/tensor.ts';
import { decodeNpy } from '../numpy.ts';

/** `a/b/ep.npy`, then `b/ep.npy`, then `ep.npy`: shows may each have an episode of one name. */
function fileFor(folder: string, { name = '', show }: Partial<Example>): string {
  // A training episode's name is a stem already, and its show is its folder.
  const steps = (show ? join(show, basename(name)) : episodeStem(name)).split(/[\\/]/);
  const paths = steps.map((_, first) => join(folder, `${steps.slice(first).join('/')}.npy`));
  const path = paths
    .filter((_, first) => !steps.slice(first).includes('..'))
    .find((each) => existsSync(each));
  if (path) return path;
  throw new SegueError(
    'input',
    `${folder} has no features for ${name || 'a transcript with no file'}; add ${paths.at(-1)}.`,
  );
}

async function readFeatures(path: string, { transcript, unit }: Episode, width?: number): Promise<Tensor> {
  const bytes = await withFile('read', path, () => readFile(path));
  try {
    const features = decodeNpy(bytes);
    const [rows, columns] = features.dims;
    if (rows !== transcript.sentences.length)
      throw new Error(`it has ${rows} rows for ${transcript.sentences.length} ${unit ?? 'sentence'}s`);
    if (width && columns !== width) throw new Error(`it has ${columns} columns, and the others ${width}`);
    if (!features.data.every(Number.isFinite)) throw new Error('it holds NaN or infinity');
    return features;
  } catch (cause) {
    const advice = `save a row of numbers for each ${unit ?? 'sentence'} that \`segue transcribe --format json\` lists`;
    throw new SegueError('input', `Can't use ${path}, as ${messageOf(cause)}; ${advice}.`, { cause });
  }
}

/** A researcher's own features: a `.npy` file for each episode, with a row for each sentence. */
export function featureFolder(folder: string): EncoderCode {
  return {
    async load() {
      let width: number | undefined;
      return {
        async encode(episode) {
          const features = await readFeatures(fileFor(folder, episode), episode, width);
          width = features.dims[1];
          return features;
        },
      };
    },
  };
}
