// The released RadioNewsSBBC and NonNewsSBBC data: embeddings and labels, with no text and no audio.
import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import { z } from 'zod/mini';
import type { Example } from '../../core/episode.ts';
import { messageOf, SegueError } from '../../core/errors.ts';
import { digest } from '../../files/digest.ts';
import { withFile } from '../../files/file-error.ts';
import { bytesOf, floats, type Tensor } from '../../nn/tensor.ts';
import { decodeNpy, decodePickle } from '../numpy.ts';
import type { Split } from '../split.ts';
import { type Corpus, PARTS, ROTATION, rotatingSplit } from './corpus.ts';

const LABELS = /(^|\/)labs_dict\.pkl$/;
const TIMINGS = /(^|\/)nltk_sents_timings\.pkl$/;
const SPLIT = /_split\.json$/;
const FOLDERS = {
  rob: /_news_roberta$/,
  top: /_news_topseg$/,
  xvec: /(^|\/)x-vectors$/,
  openl3: /(^|\/)openl3\/_mean_std$/,
};

const Id = z.coerce.string();
const Labels = z.map(Id, z.array(z.literal([0, 1])).check(z.minLength(1)));
const Timings = z.map(Id, z.array(z.tuple([z.number(), z.number()])));
const Names = z.array(z.string()).check(z.minLength(1));
const SplitFile = z.object({ train: Names, validation: Names, test: Names });

async function readAs<Content>(
  path: string,
  kind: string,
  decode: (bytes: Buffer) => Content,
): Promise<Content> {
  const bytes = await withFile('read', path, () => readFile(path));
  try {
    return decode(bytes);
  } catch (cause) {
    const reason = cause instanceof z.core.$ZodError ? '' : ` (${messageOf(cause)})`;
    throw new SegueError('input', `${path} does not hold ${kind}${reason}; download it again.`, { cause });
  }
}

/** Sentences stand a second apart, so a boundary's time is its sentence's number. */
function toExample(name: string, show: string, ends: number[]): Example {
  const sentences = ends.map((_, index) => ({ start: index, end: index + 1, text: '' }));
  const boundaries = ends.slice(0, -1).flatMap((isEnd, index) => (isEnd ? index + 1 : []));
  return { name, show, boundaries, transcript: { sentences, duration: ends.length } };
}

/** Gets every episode's features, and checks that they fit its labels and each other. */
async function readFeatures(
  path: string,
  episodes: Example[],
  read: (name: string) => Promise<Tensor>,
): Promise<Map<Example, Tensor>> {
  const features = new Map<Example, Tensor>();
  let usualWidth: number | undefined;
  for (const episode of episodes) {
    const matrix = await read(episode.name);
    const [rows, width] = matrix.dims;
    const { length } = episode.transcript.sentences;
    usualWidth ??= width;
    const fault =
      (rows !== length && `${rows} sentences, but ${length} labels`) ||
      (width !== usualWidth && `${width} numbers a sentence, where the others have ${usualWidth}`) ||
      (!matrix.data.every(Number.isFinite) && 'a value that is not a number');
    if (fault)
      throw new SegueError(
        'input',
        `In ${path}, ${episode.name} has ${fault}; use the files of one release.`,
      );
    features.set(episode, matrix);
  }
  return features;
}

async function readSplit(path: string, episodes: Example[]): Promise<Split> {
  const lists = await readAs(path, 'lists named train, validation and test', (bytes) =>
    SplitFile.parse(JSON.parse(bytes.toString())),
  );
  const named = (file: string): Example => {
    const episode = episodes.find(({ name }) => name === basename(file, '.npy'));
    if (episode) return episode;
    throw new SegueError('input', `${path} names ${file}, which has no labels; use this data set's split.`);
  };
  return {
    training: lists.train.map(named),
    validation: lists.validation.map(named),
    test: lists.test.map(named),
  };
}

/** The corpus under `folder`, if it is in the released layout. Every file is checked before any training. */
export async function readSbbc(folder: string, names: readonly string[]): Promise<Corpus | undefined> {
  const paths = await withFile('read', folder, () => readdir(folder, { recursive: true }));
  const find = (pattern: RegExp): string | undefined => {
    const found = paths.filter(
      (path) => pattern.test(path.replaceAll(sep, '/')) && !path.includes('__MACOSX'),
    );
    if (found.length > 1)
      throw new SegueError(
        'input',
        `${folder} holds both ${found.join(' and ')}; name one data set's folder.`,
      );
    return found[0] && join(folder, found[0]);
  };
  const labelFile = find(LABELS);
  if (!labelFile) return undefined;

  const labels = await readAs(labelFile, 'a list of 0s and 1s for each episode', (bytes) =>
    Labels.parse(decodePickle(bytes)),
  );
  const labelled = [...labels].map(([name, ends]) => toExample(name, dirname(labelFile), ends));
  const splitFile = find(SPLIT);
  const split = splitFile ? await readSplit(splitFile, labelled) : undefined;
  const episodes = split ? Object.values(split).flat() : labelled;
  if (!split && episodes.length < PARTS)
    throw new SegueError('input', `${folder} has too few episodes to split; add its *_split.json.`);

  const features = new Map<string, Map<Example, Tensor>>();
  for (const [name, pattern] of Object.entries(FOLDERS)) {
    const path = names.includes(name) && find(pattern);
    if (!path) continue;
    const read = (id: string): Promise<Tensor> => readAs(join(path, `${id}.npy`), 'embeddings', decodeNpy);
    features.set(name, await readFeatures(path, episodes, read));
  }
  const timingFile = find(TIMINGS);
  if (timingFile) {
    const timings = await readAs(timingFile, 'durations and pauses', (bytes) =>
      Timings.parse(decodePickle(bytes)),
    );
    const read = async (id: string): Promise<Tensor> =>
      floats(timings.get(id)?.flat() ?? [], [timings.get(id)?.length ?? 0, 2]);
    features.set('laf', await readFeatures(timingFile, episodes, read));
  }

  const data = JSON.stringify([
    episodes.map(({ name, boundaries }) => [name, boundaries]),
    split?.training.length,
    split?.test.length,
  ]);
  const digests = new Map(
    [...features].map(([name, matrices]) => [name, digest([data, ...[...matrices.values()].map(bytesOf)])]),
  );
  return {
    episodes,
    splitting: splitFile ? `Every seed uses the split in ${basename(splitFile)}.` : ROTATION,
    missing: new Map(
      names.filter((name) => !features.has(name)).map((name) => [name, `The data has no ${name} features.`]),
    ),
    split: (seed) => split ?? rotatingSplit(episodes, seed),
    identify: (name) => digests.get(name)!,
    features: async (name) => features.get(name)!,
    tuning: async () => undefined,
  };
}
