import { stat } from 'node:fs/promises';
import type { ChapterList } from '../core/chapter.ts';
import { isMediaPath, transcriptsBeside } from '../files/episodes.ts';
import { withFile } from '../files/file-error.ts';
import type { ChapterOptions, ChapterResult } from '../pipeline/options.ts';
import type { Segue } from '../pipeline/segue.ts';
import type { Job, RemoteEpisode } from './job.ts';

/** A job's input, wherever it lives. */
export interface Source {
  /** Plain data that changes whenever the input does. */
  identify(): Promise<unknown>;
  /** The chapters that its publisher gave it, where those are to be kept. */
  published?(): Promise<ChapterList | undefined>;
  chapters(segue: Segue, options: ChapterOptions): Promise<ChapterResult>;
  dispose?(): void;
}

/** Sizes and times, not contents: a second run over an archive shouldn't have to read it all. */
async function stamp(path: string): Promise<number[]> {
  const { size, mtimeMs } = await withFile('read', path, () => stat(path));
  return [size, Math.floor(mtimeMs)];
}

export function localSource(
  input: Exclude<Job['input'], RemoteEpisode>,
  transcript?: string | false,
): Source {
  return {
    async identify() {
      if (typeof input !== 'string') return input;
      const beside = isMediaPath(input) && transcript !== false ? await transcriptsBeside(input) : [];
      const transcripts = transcript ? [transcript] : beside.map(({ path }) => path);
      return Promise.all([input, ...transcripts].map(stamp));
    },
    chapters: (segue, options) => segue.chapters(input, options),
  };
}
