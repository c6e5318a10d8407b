import { statSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Chapter } from '../core/chapter.ts';
import { visible } from '../core/chapter-list.ts';
import { messageOf } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import type { Sentence } from '../core/transcript.ts';
import { findEpisodes } from '../files/episodes.ts';
import type { ReadOptions } from '../files/text.ts';
import { keptTranscriptPath } from '../jobs/kept-transcript.ts';

/** The files that an episode is indexed from. */
export interface ArchivedEpisode {
  /** Its path in the archive, without an extension. */
  name: string;
  /** A chapter file, or media that may hold chapters. */
  chapters?: string;
  transcript?: string;
  /** Changes whenever those files do. */
  stamp: string;
}

/** A chapter, with what is said in it. */
export interface SpokenChapter extends Chapter {
  sentences: Sentence[];
}

type Stamped = { path?: string; stamp?: string; modified?: number };

/** The first of `paths` that is there, with its size and time. Thousands of promises would be slow. */
function firstFound(...paths: (string | undefined)[]): Stamped {
  for (const path of paths) {
    try {
      const found = path && statSync(path, { throwIfNoEntry: false });
      if (found) return { path, stamp: `${found.size}@${found.mtimeMs}`, modified: found.mtimeMs };
    } catch {
      // Reading it will say what is wrong.
      return { path };
    }
  }
  return {};
}

/** A batch's copy is on the chapters' clock, which the episode's own may not be. So that counts only if edited since. */
function transcriptOf(own: string | undefined, result: string): Stamped {
  const [given, kept] = [firstFound(own), firstFound(keptTranscriptPath(result))];
  return kept.path && (given.modified ?? 0) <= (kept.modified ?? 0) ? kept : given;
}

/** The episodes under `folder`. `outDir` is where a batch wrote their chapters, if not beside them. */
export async function listArchive(
  folder: string,
  outDir: string | undefined,
  task: Task,
): Promise<ArchivedEpisode[]> {
  const stems = await findEpisodes(folder, (_, error) =>
    task.onWarning?.({ code: 'folder-skipped', message: messageOf(error) }),
  );
  return stems.map((files) => {
    const name = relative(folder, files.stem);
    const result = outDir ? join(outDir, name) : files.stem;
    const chapters = firstFound(outDir && `${result}.chapters.json`, files.chapters, files.media);
    const transcript = transcriptOf(files.transcript, result);
    return {
      name,
      chapters: chapters.path,
      transcript: transcript.path,
      stamp: `${chapters.stamp} ${transcript.stamp}`,
    };
  });
}

/** What is said before the first chapter, or in an episode with none, is a chapter with no title. */
export async function readEpisode(episode: ArchivedEpisode, options: ReadOptions): Promise<SpokenChapter[]> {
  // A search of an archive that hasn't changed loads no reader.
  const { readChapters } = await import('../chapters/files.ts');
  const { readTranscript } = await import('../transcripts/read.ts');
  const { sentencesByChapter } = await import('../titles/speech.ts');
  const listed = episode.chapters ? visible(await readChapters(episode.chapters, options)) : [];
  const { sentences = [] } = episode.transcript ? await readTranscript(episode.transcript, options) : {};
  const chapters = [{ start: 0, title: '' }, ...listed];
  const spoken = sentencesByChapter(
    sentences,
    chapters.map(({ start }) => start),
  );
  return chapters
    .map((chapter, index) => ({ ...chapter, sentences: spoken[index]!.map((place) => sentences[place]!) }))
    .filter(({ title, sentences }) => title || sentences.length > 0);
}
