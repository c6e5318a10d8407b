// An archive in which each of the makers' titles is a query with one right answer.
import { mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { readChapters } from '../../src/chapters/files.ts';
import { formatChapters } from '../../src/chapters/formats.ts';
import type { Chapter } from '../../src/core/chapter.ts';
import { visible } from '../../src/core/chapter-list.ts';
import { defaultCacheFolder } from '../../src/files/cache-folder.ts';
import { findEpisodes } from '../../src/files/episodes.ts';

export interface Labelled {
  show: string;
  transcript: string;
  chapters: Chapter[];
}

export async function labelledIn(folder: string): Promise<Labelled[]> {
  const episodes: Labelled[] = [];
  for (const { stem, transcript, chapters } of await findEpisodes(folder)) {
    if (!transcript || !chapters) continue;
    episodes.push({
      show: basename(dirname(stem)),
      transcript,
      chapters: visible(await readChapters(chapters)),
    });
  }
  return episodes;
}

/** Each episode is named by its index, and has its makers' starts with no titles. */
export async function writeArchive(folder: string, episodes: Labelled[]): Promise<string> {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  for (const [index, { transcript, chapters }] of episodes.entries()) {
    const untitled = chapters.map(({ start }) => ({ start, title: '' }));
    await symlink(transcript, join(folder, `${index}.vtt`));
    await writeFile(join(folder, `${index}.chapters.json`), formatChapters({ chapters: untitled }, 'json'));
  }
  return folder;
}

export function queriesOf(episodes: Labelled[]) {
  return episodes.flatMap(({ show, chapters }, index) =>
    chapters.map(({ start, title }) => ({
      show,
      title,
      isAnswer: (hit: { episode: string; start: number }): boolean =>
        hit.episode === `${index}` && hit.start === start,
    })),
  );
}

/** A cache with the machine's models, and no index. */
export async function freshCache(folder: string): Promise<string> {
  await rm(folder, { recursive: true, force: true });
  const models = join(defaultCacheFolder(), 'models');
  for (const path of [folder, models]) await mkdir(path, { recursive: true });
  await symlink(models, join(folder, 'models'));
  return folder;
}
