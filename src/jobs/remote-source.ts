import { readChapters } from '../chapters/files.ts';
import type { ChapterList } from '../core/chapter.ts';
import { visible } from '../core/chapter-list.ts';
import { SegueError } from '../core/errors.ts';
import { digestFile } from '../files/digest.ts';
import { isMediaPath } from '../files/episodes.ts';
import type { ReadOptions } from '../files/text.ts';
import { AddressGuard } from '../net/address-guard.ts';
import { isPermanent } from '../net/faults.ts';
import { LocalCopies } from '../net/local-copies.ts';
import { withoutPassword } from '../net/url.ts';
import type { ChapterOptions, ChapterResult } from '../pipeline/options.ts';
import type { Segue } from '../pipeline/segue.ts';
import type { RemoteEpisode } from './job.ts';
import type { JobSource } from './source.ts';

/** What a job can do without, by the code of the warning that says so. */
const EXTRAS = {
  'transcript-unused': 'published transcript',
  'published-chapters-unused': 'published chapters',
  'embedded-chapters-unused': 'embedded chapters',
};

/** Whether a file on the web is missing or unusable, rather than this machine or the line at fault. */
function isFaultOfSource(error: unknown): error is SegueError {
  if (!(error instanceof SegueError)) return false;
  return error.code === 'input' || error.code === 'limit' || isPermanent(error.cause);
}

/** One chapter over the whole episode is what some hosts write when the publisher gave none. */
function ifChaptered(list?: ChapterList): ChapterList | undefined {
  return list && visible(list).length > 1 ? list : undefined;
}

/** An episode on the web. Each of its files is downloaded once, and only if it is needed. */
export class RemoteSource implements JobSource {
  readonly #episode: RemoteEpisode;
  readonly #task: ReadOptions;
  readonly #copies: LocalCopies;
  #media?: Promise<string>;
  #listed?: Promise<ChapterList | undefined>;

  constructor(episode: RemoteEpisode, task: ReadOptions) {
    this.#episode = episode;
    this.#task = task;
    this.#copies = new LocalCopies(task);
  }

  /** The path of the audio's temporary copy. */
  media(): Promise<string> {
    this.#media ??= this.#fetch(this.#episode.url, 'media');
    return this.#media;
  }

  async identify(): Promise<unknown> {
    const { revision, transcripts } = this.#episode;
    if (revision) return [revision, transcripts, await this.listedChapters()];
    return digestFile(await this.media(), this.#task);
  }

  async published(): Promise<ChapterList | undefined> {
    if (!this.#episode.published) return undefined;
    const listed = await this.listedChapters();
    if (listed) return listed;
    const media = await this.media();
    if (!isMediaPath(media)) return undefined;
    return ifChaptered(await this.#attempt('embedded-chapters-unused', () => readChapters(media)));
  }

  /** The result of `use` on the first published transcript for which it succeeds. */
  async withTranscript<Result>(use: (path: string) => Promise<Result>): Promise<Result | undefined> {
    for (const url of this.#episode.transcripts ?? []) {
      const result = await this.#attempt('transcript-unused', async () =>
        use(await this.#fetch(url, 'text')),
      );
      if (result) return result;
    }
    return undefined;
  }

  async chapters(segue: Segue, options: ChapterOptions): Promise<ChapterResult> {
    const media = await this.media();
    const fromTranscript = async (transcript: string): Promise<ChapterResult> => {
      const result = await segue.chapters(media, { ...options, transcript });
      const named = { ...result.transcript, source: this.#copies.reword(transcript) };
      if (!result.warnings.some(({ code }) => code === 'timeline-mismatch'))
        return { ...result, transcript: named };
      throw new SegueError('input', `${transcript} has another timeline than the audio.`);
    };
    const result =
      (await this.withTranscript(fromTranscript)) ??
      (await this.#copies.reworded(() => segue.chapters(media, options)));
    const warnings = result.warnings.map(({ code, message }) => ({
      code,
      message: this.#copies.reword(message),
    }));
    return { ...result, warnings };
  }

  reworded<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#copies.reworded(work);
  }

  dispose(): Promise<void> {
    return this.#copies.dispose();
  }

  #fetch(url: string, kind: 'media' | 'text'): Promise<string> {
    return this.#copies.fetch(url, kind, new AddressGuard(this.#episode.publicOnly), this.#episode.maxBytes);
  }

  /** The chapters that the feed gives, which cost no download of the audio. */
  listedChapters(): Promise<ChapterList | undefined> {
    const { url, list } = this.#episode.published ?? {};
    const read = async (): Promise<ChapterList | undefined> =>
      url ? readChapters(await this.#fetch(url, 'text'), this.#task) : undefined;
    this.#listed ??= this.#attempt('published-chapters-unused', read).then(
      (linked) => ifChaptered(linked) ?? ifChaptered(list),
    );
    return this.#listed;
  }

  /**
   * An extra that is missing or damaged only earns a warning. One that is out of reach for now, or has no
   * room on the disk, fails the job: an outage mustn't have generated chapters replace the publisher's.
   */
  async #attempt<Result>(
    code: keyof typeof EXTRAS,
    work: () => Promise<Result>,
  ): Promise<Result | undefined> {
    try {
      return await this.#copies.reworded(work);
    } catch (error) {
      if (!isFaultOfSource(error)) throw error;
      const message = `Not using the ${EXTRAS[code]} of ${withoutPassword(this.#episode.url)}. ${error.message}`;
      this.#task.onWarning?.({ code, message });
      return undefined;
    }
  }
}
