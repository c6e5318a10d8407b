// What `segue eval` reads: chapters, or bare labels in their place.
import { readdir, stat } from 'node:fs/promises';
import { basename, join, sep } from 'node:path';
import type { Chapter } from '../core/chapter.ts';
import { SegueError } from '../core/errors.ts';
import { sum } from '../core/statistics.ts';
import { isMediaPath } from '../files/episodes.ts';
import { withFile } from '../files/file-error.ts';
import { type ReadOptions, readText } from '../files/text.ts';
import { type Marks, parseBareLabels } from './bare-labels.ts';
import {
  episodeAround,
  type LabelledEpisode,
  placeIn,
  readLabelledFile,
  readLabelledFolder,
} from './labelled-episodes.ts';
import type { Segments } from './segments.ts';

export interface Segmentation extends LabelledEpisode {
  /** Set for bare labels, whose chapters have no titles. */
  labelFile?: string;
  /** Where the labels count sentences. Until `placeOn` gives them times, the chapters' starts do too. */
  segments?: Segments;
}

export interface LabelOptions extends ReadOptions {
  marks?: Marks;
}

/** In a folder: `ep.ref`, `ep.labels.txt`, `ep` and the like. */
const LABEL_FILE = /^([^.].*?)(?:\.(?:chapters|labels))?(?:\.(?:ref|seg|labels|txt|csv|json))?$/i;

const untitled = (starts: readonly number[]): Chapter[] => starts.map((start) => ({ start, title: '' }));

function firstSentences(segments: Segments): number[] {
  let next = 0;
  return segments.map((length) => {
    next += length;
    return next - length;
  });
}

async function readBareLabels(
  path: string,
  options: LabelOptions,
): Promise<Pick<Segmentation, 'chapters' | 'labelFile' | 'segments'> | undefined> {
  // What is read from a pipe is gone, and what isn't text is for the chapter readers to judge.
  if (isMediaPath(path) || !(await stat(path).catch(() => undefined))?.isFile()) return undefined;
  const text = await readText(path, { encoding: options.encoding }).catch(() => '');
  const labels = parseBareLabels(text, path, options.marks);
  if (!labels) return undefined;
  if ('starts' in labels) return { labelFile: path, chapters: untitled(labels.starts) };
  return { labelFile: path, chapters: untitled(firstSentences(labels.segments)), ...labels };
}

export async function readSegmentation(path: string, options: LabelOptions): Promise<Segmentation> {
  const bare = await readBareLabels(path, options);
  return bare ? { ...(await episodeAround(path)), ...bare } : readLabelledFile(path, options);
}

/** An episode with no chapters takes the bare labels in a file of its name. */
export async function readSegmentations(folder: string, options: LabelOptions): Promise<Segmentation[]> {
  const found = await readLabelledFolder(folder, options);
  const episodes = new Map<string, Segmentation>(found.map((episode) => [episode.name, episode]));
  for (const file of (await withFile('read', folder, () => readdir(folder, { recursive: true }))).sort()) {
    options.signal?.throwIfAborted();
    const stem = LABEL_FILE.exec(basename(file))?.[1];
    if (!stem || file.split(sep).some((part) => part.startsWith('.'))) continue;
    const place = placeIn(folder, join(folder, file, '..', stem));
    const known = episodes.get(place.name);
    const bare = known?.chapters.length ? undefined : await readBareLabels(join(folder, file), options);
    if (bare) episodes.set(place.name, { ...place, transcript: known?.transcript, ...bare });
  }
  return [...episodes.values()].sort((left, right) => (left.name < right.name ? -1 : 1));
}

/** The chapters, with labels that count sentences moved to those sentences' times. */
export function placeOn(
  { chapters, segments, labelFile }: Segmentation,
  sentences: readonly { start: number }[] | undefined,
): Chapter[] {
  if (!segments) return chapters;
  if (!sentences) {
    const cause = `${labelFile} counts sentences, and its reference gives times`;
    throw new SegueError('input', `${cause}; put the transcript beside the reference.`);
  }
  if (sum(segments) !== sentences.length) {
    const cause = `${labelFile} has ${sum(segments)} sentences, and the reference's text has ${sentences.length}`;
    throw new SegueError(
      'input',
      `${cause}; label the same sentences, as \`segue transcribe --format json\` lists them.`,
    );
  }
  return untitled(chapters.map(({ start }) => sentences[start]!.start));
}
