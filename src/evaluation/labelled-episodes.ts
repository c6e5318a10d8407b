import { stat } from 'node:fs/promises';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import { readChapters } from '../chapters/files.ts';
import type { ChapterList } from '../core/chapter.ts';
import { visible } from '../core/chapter-list.ts';
import { findEpisodes, stemOf, transcriptsBeside } from '../files/episodes.ts';
import { withFile } from '../files/file-error.ts';
import type { ReadOptions } from '../files/text.ts';

/** An episode and its chapters, which may be none. Hidden chapters are no topics, and are left out. */
export interface LabelledEpisode extends ChapterList {
  /** The stem's path under the folder that was searched, with forward slashes. */
  name: string;
  /** The episode's folder. */
  show: string;
  media?: string;
  transcript?: string;
}

export async function isFolder(path: string): Promise<boolean> {
  return (await withFile('read', path, () => stat(path))).isDirectory();
}

async function readTopics(path: string | undefined, options: ReadOptions): Promise<ChapterList> {
  const list: ChapterList = path ? await readChapters(path, options) : { chapters: [] };
  // A review that stopped halfway leaves Segue's guesses among a person's labels.
  return { ...list, ...(list.inReview && { generated: true }), chapters: visible(list) };
}

/** The name and show of the episode at `stem`, which is under `folder`. */
export function placeIn(folder: string, stem: string): Pick<LabelledEpisode, 'name' | 'show'> {
  // Systems differ in how they store accents in file names.
  const name = relative(folder, stem).replaceAll(sep, '/').normalize();
  return { name, show: name.includes('/') ? dirname(name) : basename(resolve(folder)) };
}

/** Reads the chapters of every episode under `folder`, from its chapter file or else from its media. */
export async function readLabelledFolder(
  folder: string,
  options: ReadOptions = {},
): Promise<LabelledEpisode[]> {
  const episodes: LabelledEpisode[] = [];
  for (const { stem, chapters, media, transcript } of await findEpisodes(folder)) {
    options.signal?.throwIfAborted();
    episodes.push({
      ...(await readTopics(chapters ?? media, options)),
      ...placeIn(folder, stem),
      media,
      transcript,
    });
  }
  return episodes;
}

/** The name, show and transcript of the episode that a lone file labels. */
export async function episodeAround(path: string): Promise<Omit<LabelledEpisode, 'chapters'>> {
  const plainPath = path.replace(/\.(?:chapters|labels)(?=\.\w+$)/i, '');
  const beside = await transcriptsBeside(plainPath);
  return {
    name: basename(stemOf(plainPath)),
    show: basename(dirname(resolve(path))),
    // WebVTT holds chapters too, so the file may have found itself.
    transcript: beside.find((file) => file.certain && resolve(file.path) !== resolve(path))?.path,
  };
}

/** Reads one chapter file or media file, and looks for a transcript of the same stem. */
export async function readLabelledFile(path: string, options: ReadOptions = {}): Promise<LabelledEpisode> {
  return { ...(await readTopics(path, options)), ...(await episodeAround(path)) };
}
