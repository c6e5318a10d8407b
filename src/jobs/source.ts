import type { ChapterList } from '../core/chapter.ts';
import { stampFile } from '../files/digest.ts';
import { isMediaPath, transcriptsBeside } from '../files/episodes.ts';
import type { ChapterOptions, ChapterResult } from '../pipeline/options.ts';
import type { Segue } from '../pipeline/segue.ts';
import type { Job, RemoteEpisode } from './job.ts';

/** A job's input, wherever it lives. */
export interface JobSource {
  /** Plain data that changes whenever the input does. */
  identify(): Promise<unknown>;
  /** For an input that is no file here: the path of its copy. */
  media?(): Promise<string>;
  /** Runs `work`, and has its error name the input in place of that copy. */
  reworded?<Result>(work: () => Promise<Result>): Promise<Result>;
  /** The chapters that its publisher gave it, where those are to be kept. */
  published?(): Promise<ChapterList | undefined>;
  chapters(segue: Segue, options: ChapterOptions): Promise<ChapterResult>;
  dispose?(): Promise<void>;
}

export function localSource(
  input: Exclude<Job['input'], RemoteEpisode>,
  transcript?: string | false,
): JobSource {
  return {
    async identify() {
      if (typeof input !== 'string') return input;
      const beside = isMediaPath(input) && transcript === undefined ? await transcriptsBeside(input) : [];
      // Sizes and times, not contents, so that a second run over an archive needn't read it all.
      return Promise.all([input, ...beside.map(({ path }) => path)].map(stampFile));
    },
    chapters: (segue, options) => segue.chapters(input, options),
  };
}
