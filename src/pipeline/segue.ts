import { basename } from 'node:path';
import { rankCandidates } from '../boundaries/candidates.ts';
import { type Model, readModel } from '../boundaries/model.ts';
import { shippedModel, shippedModelFiles } from '../boundaries/shipped.ts';
import { leftOutOf } from '../core/doubt.ts';
import type { Episode } from '../core/episode.ts';
import { SegueError } from '../core/errors.ts';
import { checkOptions } from '../core/option-schema.ts';
import { SEGUE_OPTIONS } from '../core/options.ts';
import { withFraction } from '../core/progress.ts';
import type { Task, Warning } from '../core/task.ts';
import type { Transcript } from '../core/transcript.ts';
import { digest, digestFile } from '../files/digest.ts';
import { LocalCopies } from '../net/local-copies.ts';
import { Chapterer, toLayout } from './chapterer.ts';
import { checkChapterOptions, earlierAnalysis } from './check-options.ts';
import { PipelineContext } from './context.ts';
import { type FileInput, pathOf } from './file-input.ts';
import type {
  Analysis,
  ChapterOptions,
  ChapterResult,
  Local,
  SegueOptions,
  TranscribeOptions,
  TranscribeResult,
} from './options.ts';
import { describeStage, stagesFor } from './stages.ts';
import type { EpisodeOptions } from './transcriber.ts';

/** Chapters episodes. Load it once, call it many times, and dispose of it. */
export class Segue {
  readonly #context: PipelineContext;
  readonly #ownModel: { path: string; model: Model } | undefined;
  readonly #chapterer: Chapterer;
  readonly #calls = new Set<Promise<unknown>>();
  #modelId: Promise<string> | undefined;
  #disposed = false;

  private constructor(context: PipelineContext, ownModel?: { path: string; model: Model }) {
    this.#context = context;
    this.#ownModel = ownModel;
    this.#chapterer = new Chapterer(context, ownModel?.model);
  }

  /** Networks are downloaded and loaded when a call first needs them. */
  static async load(options: SegueOptions = {}): Promise<Segue> {
    checkOptions(SEGUE_OPTIONS, options);
    const path = options.model;
    return new Segue(new PipelineContext(options), path ? { path, model: await readModel(path) } : undefined);
  }

  /** A short name that changes whenever the models or a stage's code do. Keep it with results to tell which are out of date. */
  modelId(): Promise<string> {
    this.#modelId ??= this.#identify();
    return this.#modelId;
  }

  /** Timed sentences from a media file or a transcript file. */
  transcribe(input: FileInput, options: TranscribeOptions = {}): Promise<TranscribeResult> {
    return this.#call(input, options, async (input: string, options, task) => ({
      transcript: (await this.#context.transcriber.episode(input, options, task)).transcript,
    }));
  }

  /** Does the slow work, so that `chapters` can lay the result out in many ways at once. */
  analyse(input: FileInput | Transcript, options: TranscribeOptions = {}): Promise<Analysis> {
    return this.#call(input, options, async (input: string | Transcript, options, task) =>
      this.#analyse(await this.#episode(input, options, task), task),
    );
  }

  /** Titled chapters for a media file, a transcript file, a transcript or an earlier analysis. */
  chapters(input: FileInput | Transcript | Analysis, options: ChapterOptions = {}): Promise<ChapterResult> {
    return this.#call(input, options, async (input: string | Transcript | Analysis, given, task) => {
      checkChapterOptions(given);
      const options = await toLayout(given);
      const earlier = earlierAnalysis(input);
      const episode = await this.#episode(
        earlier?.transcript ?? (input as string | Transcript),
        { ...options, onRecognised: (transcript) => this.#chapterer.expectTitles(transcript, options) },
        task,
      );
      const known: Analysis = earlier ?? {
        transcript: episode.transcript,
        scores: [],
        candidates: [],
        warnings: [],
      };
      const analysis = options.at || known.scores.length > 0 ? known : await this.#analyse(episode, task);
      const chapters = await this.#chapterer.layOut(episode, analysis, options, task);
      const { transcript, scores, jingles, candidates } = analysis;
      const { duration, untimed } = transcript;
      return {
        chapters,
        leftOut: options.at || options.outline ? [] : leftOutOf(candidates, chapters),
        duration,
        generated: true,
        ...(untimed && { untimed }),
        transcript,
        scores,
        ...(jingles && { jingles }),
        candidates,
      };
    });
  }

  /** Waits for the calls in progress, then frees the models. */
  async dispose(): Promise<void> {
    this.#disposed = true;
    await Promise.allSettled(this.#calls);
    await this.#chapterer.dispose();
    await this.#context.transcriber.dispose();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }

  async #identify(): Promise<string> {
    const files = [...(await shippedModelFiles()), ...(this.#ownModel ? [this.#ownModel.path] : [])];
    const digests = await Promise.all(files.map((path) => digestFile(path, {})));
    const stages: string[] = [];
    // English has a model of its own, and all other languages share one.
    for (const language of ['en', 'mul']) {
      const model = this.#ownModel?.model ?? (await readModel(shippedModel(language)));
      stages.push(...stagesFor({ model, language }).map(describeStage));
    }
    return digest([...digests, ...stages, await this.#context.transcriber.identify()]).slice(0, 12);
  }

  /** Runs `work` with paths in place of URLs, bytes and streams, and collects its warnings. */
  async #call<Data, Options extends TranscribeOptions, Result extends { transcript: Transcript }>(
    input: FileInput | NoInfer<Data>,
    options: Options,
    work: (input: string | Data, options: Local<Options>, task: Task) => Promise<Result>,
  ): Promise<Result & { warnings: Warning[] }> {
    const { signal, onProgress } = options;
    if (this.#disposed) throw new SegueError('usage', 'This Segue has been disposed of; load another.');
    signal?.throwIfAborted();
    const warnings: Warning[] = [];
    const task: Task = {
      signal,
      onProgress: withFraction(onProgress),
      onWarning: ({ code, message }) => warnings.push({ code, message: copies.reword(message) }),
    };
    const copies = new LocalCopies(task);
    const call = copies.reworded(async () => {
      const transcript = await pathOf<false | undefined>(options.transcript, 'text', copies);
      const result = await work(await pathOf<Data>(input, 'media', copies), { ...options, transcript }, task);
      if (transcript && transcript !== options.transcript)
        result.transcript.source = basename(copies.reword(transcript));
      return result;
    });
    this.#calls.add(call);
    try {
      const result = await call;
      signal?.throwIfAborted();
      return { ...result, warnings };
    } finally {
      await copies.dispose();
      this.#calls.delete(call);
    }
  }

  #episode(input: string | Transcript, options: EpisodeOptions, task: Task): Promise<Episode> {
    const wordTimes = this.#ownModel?.model.unit === 'word';
    return this.#context.transcriber.episode(input, { ...options, wordTimes }, task);
  }

  async #analyse(episode: Episode, task: Task): Promise<Omit<Analysis, 'warnings'>> {
    const scored = await this.#chapterer.score(episode, task);
    return { ...scored, candidates: rankCandidates(scored) };
  }
}
