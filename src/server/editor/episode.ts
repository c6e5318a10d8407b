import { basename, dirname } from 'node:path';
import { SegueError } from '../../core/errors.ts';
import type { CacheParts } from '../../files/cache-folder.ts';
import { digest, stampFile } from '../../files/digest.ts';
import { outlineBeside, transcriptsBeside } from '../../files/episodes.ts';
import type { Job as PoolJob } from '../../jobs/job.ts';
import type { Pool } from '../../jobs/pool.ts';
import { parseOutline } from '../../outline/read.ts';
import type { ChapterResult } from '../../pipeline/options.ts';
import { Job, type Jobs } from '../jobs.ts';
import { Refusal } from '../problems.ts';
import { Title } from '../schemas.ts';
import type { Analyser } from './analyser.ts';
import { ChapterStore } from './chapter-store.ts';
import type { EpisodePaths } from './episode-paths.ts';
import { Playback } from './playback.ts';
import type { Embedded, Placed, Episode as Summary } from './schemas.ts';

/** What the episodes of a server share. */
export interface EpisodeServices {
  jobs: Jobs;
  analyser: Analyser;
  /** Apart from the analyser's, so that a title never waits for another episode's transcription. */
  titlePool: Pool;
  /** Where playback copies are kept. */
  cache?: CacheParts;
  /** How the episodes in a folder are to be chaptered. */
  plan: (folder: string) => Promise<Pick<PoolJob, 'options' | 'models'>>;
}

/** An episode that the editor can open. */
export class LibraryEpisode {
  readonly id: string;
  readonly paths: EpisodePaths;
  /** The recording, or the transcript where there is none. */
  readonly input: string;
  readonly chapters: ChapterStore;
  readonly #services: EpisodeServices;
  #job?: Job;
  #playback?: Playback;
  /** The sizes and times of the files that the job and the playback came from. */
  #stamp?: string;

  constructor(paths: EpisodePaths, services: EpisodeServices) {
    this.id = LibraryEpisode.idOf(paths);
    this.paths = paths;
    this.chapters = new ChapterStore(
      paths.chapters ?? `${paths.stem}.chapters.json`,
      paths.stem,
      paths.media,
    );
    this.#services = services;
    this.input = (paths.media ?? paths.transcript)!;
  }

  /** Comes from the paths, so an open page finds its episode again on a restarted server. */
  static idOf({ stem, chapters = '' }: EpisodePaths): string {
    return digest([stem, chapters]).slice(0, 16);
  }

  get media(): string {
    if (this.paths.media) return this.paths.media;
    throw new Refusal(404, 'not-found', 'This episode is a transcript, and has no audio.');
  }

  /** Starts decoding on first use. */
  get playback(): Playback {
    this.#playback ??= new Playback(this.media, this.#services.cache);
    return this.#playback;
  }

  async summary(): Promise<Omit<Summary, 'dropped' | 'folder'>> {
    return {
      id: this.id,
      name: basename(this.paths.stem),
      fileName: basename(this.input),
      chapterFile: this.chapters.path,
      hasAudio: this.paths.media !== undefined,
      ...(await this.chapters.progress()),
    };
  }

  /** The job that analyses the files as they are now: one under way or done, else a new one. */
  async analyse(): Promise<Job> {
    const { jobs, analyser, plan } = this.#services;
    const [stamp, outlineFrom, { options, models }] = await Promise.all([
      this.#readStamp(),
      outlineBeside(this.input),
      plan(dirname(this.input)),
    ]);
    const job = this.#job;
    if (job && (job.active || job.status.state === 'done') && stamp === this.#stamp) {
      // The list of jobs forgets old ones, but an episode's analysis is good for as long as its files are.
      return jobs.find(job.status.id) ?? jobs.add(async () => job);
    }

    void job?.cancel();
    if (stamp !== this.#stamp) void this.closePlayback();
    this.#stamp = stamp;
    const transcript = this.paths.media && this.paths.transcript;
    return jobs.add(async () => {
      const work = { input: this.input, options: { ...options, transcript }, outlineFrom, models };
      this.#job = new Job(basename(this.input), (hooks) => analyser.run(work, stamp, hooks));
      return this.#job;
    });
  }

  async result(): Promise<ChapterResult> {
    const job = await this.analyse();
    await job.ended;
    return job.result;
  }

  /** A title for each of `starts`, or for those that `only` picks. */
  async titles(starts: number[], only?: number[]): Promise<Title[]> {
    const at = [...new Set(starts)].sort((a, b) => a - b);
    const wanted = (only?.flatMap((index) => starts[index] ?? []) ?? starts).map((start) =>
      at.indexOf(start),
    );
    const { chapters } = await this.#layOut({ at, only: [...new Set(wanted)] });
    return wanted.map((index) => Title.parse(chapters[index]));
  }

  /** Chapters from a list of topics. Its titles are the person's own, and the starts are still to check. */
  async place(text: string): Promise<Placed> {
    const outline = parseOutline(text, 'the list');
    const { chapters, warnings } = await this.#layOut({ outline });
    const titles = new Set(outline.map(({ title }) => title));
    if (!chapters.some(({ title }) => titles.has(title)))
      throw new SegueError('input', "None of these topics was found; check that the list is this episode's.");
    return {
      chapters: chapters.map(({ alternatives: _, ...chapter }) => ({
        ...chapter,
        ...(titles.has(chapter.title) && { named: true }),
      })),
      warnings,
    };
  }

  async embed(revision: string, replace?: boolean): Promise<Embedded> {
    const wasCurrent = this.#stamp === (await this.#readStamp());
    const embedded = await this.chapters.embed(this.media, revision, replace);
    // The file is new but its audio is not, so the analysis stands.
    if (wasCurrent) this.#stamp = await this.#readStamp();
    return embedded;
  }

  async close(): Promise<void> {
    await Promise.all([this.#job?.cancel(), this.closePlayback()]);
  }

  async closePlayback(): Promise<void> {
    const playback = this.#playback;
    this.#playback = undefined;
    await playback?.dispose();
  }

  async #layOut(layout: PoolJob['options']): Promise<ChapterResult> {
    const { titlePool, plan } = this.#services;
    const input = { ...(await this.result()), warnings: [] };
    const { options, models } = await plan(dirname(this.input));
    const { hints, llm, titleEndpoint } = options;
    const job = { input, options: { ...layout, hints, llm, titleEndpoint }, models };
    return (await titlePool.run(job)).result!;
  }

  async #readStamp(): Promise<string> {
    const { media, transcript } = this.paths;
    const beside = media ? await transcriptsBeside(media) : [];
    const files = [media, transcript, await outlineBeside(this.input), ...beside.map(({ path }) => path)];
    // A file that has gone is for the job to report.
    return (await Promise.all(files.map((path) => path && stampFile(path).catch(() => '')))).join();
  }
}
