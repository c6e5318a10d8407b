import { basename, dirname } from 'node:path';
import { readChapters } from '../../chapters/files.ts';
import type { Warning } from '../../core/task.ts';
import type { CacheParts } from '../../files/cache-folder.ts';
import { digest, stampFile } from '../../files/digest.ts';
import { transcriptsBeside } from '../../files/episodes.ts';
import type { Job as PoolJob } from '../../jobs/job.ts';
import type { Pool } from '../../jobs/pool.ts';
import type { ChapterResult } from '../../pipeline/options.ts';
import { Job, type Jobs } from '../jobs.ts';
import { Refusal } from '../problems.ts';
import type { Title } from '../schemas.ts';
import type { Analyser } from './analyser.ts';
import { ChapterStore } from './chapter-store.ts';
import { Playback } from './playback.ts';
import type { Episode as Summary } from './schemas.ts';

/** The files of an episode, by absolute path. Media with no `transcript` uses any that lies beside it. */
export interface Source {
  stem: string;
  media?: string;
  transcript?: string;
  /** Default: `<stem>.chapters.json`. */
  chapters?: string;
}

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
export class Episode {
  /** Comes from the paths, so an open page finds its episode again on a restarted server. */
  readonly id: string;
  readonly source: Source;
  readonly chapters: ChapterStore;
  readonly #services: EpisodeServices;
  readonly #input: string;
  #job?: Job;
  #playback?: Playback;
  /** The sizes and times of the files that the job and the playback came from. */
  #stamp?: string;

  constructor(source: Source, services: EpisodeServices) {
    this.id = digest([source.stem, source.chapters ?? '']).slice(0, 16);
    this.source = source;
    this.chapters = new ChapterStore(source.chapters ?? `${source.stem}.chapters.json`, source.media);
    this.#services = services;
    this.#input = (source.media ?? source.transcript)!;
  }

  get media(): string {
    if (this.source.media) return this.source.media;
    throw new Refusal(404, 'not-found', 'This episode is a transcript, and has no audio.');
  }

  /** Starts decoding on first use. */
  get playback(): Playback {
    this.#playback ??= new Playback(this.media, this.#services.cache);
    return this.#playback;
  }

  async summary(): Promise<Omit<Summary, 'dropped'>> {
    const list = await readChapters(this.chapters.path).catch(() => undefined);
    return {
      id: this.id,
      name: basename(this.source.stem),
      fileName: basename(this.#input),
      chapterFile: this.chapters.path,
      hasAudio: this.source.media !== undefined,
      status: !list ? 'new' : list.generated ? 'generated' : 'reviewed',
    };
  }

  /** The job that analyses the files as they are now: one under way or done, else a new one. */
  async analyse(): Promise<Job> {
    const { jobs, analyser, plan } = this.#services;
    const [stamp, { options, models }] = await Promise.all([this.#readStamp(), plan(dirname(this.#input))]);
    const job = this.#job;
    if (job && (job.active || job.status.state === 'done') && stamp === this.#stamp) {
      // The list of jobs forgets old ones, but an episode's analysis is good for as long as its files are.
      return jobs.find(job.status.id) ?? jobs.add(async () => job);
    }

    void job?.cancel();
    if (stamp !== this.#stamp) void this.closePlayback();
    this.#stamp = stamp;
    const transcript = this.source.media && this.source.transcript;
    return jobs.add(async () => {
      const work = { input: this.#input, options: { ...options, transcript }, models };
      this.#job = new Job(basename(this.#input), (hooks) => analyser.run(work, stamp, hooks));
      return this.#job;
    });
  }

  async result(): Promise<ChapterResult> {
    const job = await this.analyse();
    await job.ended;
    return job.result;
  }

  /** A title for each of `starts`, which are in order. */
  async titles(starts: number[]): Promise<Title[]> {
    const { titlePool, plan } = this.#services;
    const { transcript, scores, candidates } = await this.result();
    const { options, models } = await plan(dirname(this.#input));
    const input = { transcript, scores, candidates, warnings: [] };
    const { result } = await titlePool.run({ input, options: { at: starts, hints: options?.hints }, models });
    const { chapters } = result!;
    return starts.map((start) => {
      const { title, alternatives, kind } =
        chapters.findLast((chapter) => chapter.start <= start) ?? chapters[0]!;
      return { title, alternatives, kind };
    });
  }

  async embed(revision: string, replace?: boolean): Promise<Warning[]> {
    const wasCurrent = this.#stamp === (await this.#readStamp());
    const warnings = await this.chapters.embed(this.media, revision, replace);
    // The file is new but its audio is not, so the analysis stands.
    if (wasCurrent) this.#stamp = await this.#readStamp();
    return warnings;
  }

  async closePlayback(): Promise<void> {
    const playback = this.#playback;
    this.#playback = undefined;
    await playback?.dispose();
  }

  async #readStamp(): Promise<string> {
    const { media, transcript } = this.source;
    const beside = media ? await transcriptsBeside(media) : [];
    const paths = [media, transcript, ...beside.map(({ path }) => path)];
    // A file that has gone is for the job to report.
    return (await Promise.all(paths.map((path) => path && stampFile(path).catch(() => '')))).join();
  }
}
