import { type Candidate, rankCandidates, type Scored } from '../boundaries/candidates.ts';
import { decode } from '../boundaries/decode.ts';
import { Detector } from '../boundaries/detector.ts';
import { type Model, readModel } from '../boundaries/model.ts';
import { shippedModel } from '../boundaries/shipped.ts';
import type { Chapter } from '../core/chapter.ts';
import type { Episode } from '../core/episode.ts';
import { SegueError } from '../core/errors.ts';
import { Loaded } from '../core/loaded.ts';
import type { ChapterSettings } from '../core/options.ts';
import type { OutlineItem } from '../core/outline.ts';
import type { Task } from '../core/task.ts';
import { formatClock } from '../core/time.ts';
import type { Transcript } from '../core/transcript.ts';
import { Encoders } from '../features/encoders.ts';
import { type Meanings, readMeanings } from '../features/meanings.ts';
import { KindFinder } from '../kinds/kinds.ts';
import type { Segment } from '../kinds/segments.ts';
import { Titles } from '../titles/titles.ts';
import type { PipelineContext } from './context.ts';
import type { GeneratedChapter } from './options.ts';

/** A call's options, with its outline read. */
type Layout = Omit<ChapterSettings, 'outline'> & { outline?: readonly OutlineItem[] };

/** A segment, with the words that the user or a language model gave it. They outrank Segue's own. */
type Draft = Segment & Pick<Chapter, 'url' | 'summary' | 'keywords'>;

/** Reads the outline, before any slow work. Its words join the hints, since they spell the episode's names. */
export async function toLayout({ outline: given, ...options }: ChapterSettings): Promise<Layout> {
  if (given == null) return options;
  const outline =
    typeof given === 'string' ? (await import('../outline/read.ts')).parseOutline(given) : given;
  const words = outline.flatMap(({ title, description }) => [title, description]);
  return { ...options, outline, hints: [options.hints, ...words].filter(Boolean).join('\n') };
}

/** A boundary model, ready to run. */
interface LoadedModel {
  model: Model;
  detector: Detector;
  dispose(): Promise<void>;
}

/** Takes episodes to titled chapters. Each stage loads when an episode first needs it. */
export class Chapterer {
  readonly #context: PipelineContext;
  readonly #ownModel: Model | undefined;
  readonly #loaded = new Loaded();
  /** By text model. Later stages share a boundary model's encoders where they can, so that nothing is embedded twice. */
  readonly #encoders = new Map<string, Encoders>();
  readonly #kinds = new KindFinder((textModel) => this.#encodersOf(textModel));
  readonly #titles: Titles;
  #scorings = 0;

  /** Without `ownModel`, each episode gets the package's model for its language. */
  constructor(context: PipelineContext, ownModel?: Model) {
    this.#context = context;
    this.#ownModel = ownModel;
    this.#titles = new Titles(context, (textModel) => this.#encodersOf(textModel));
  }

  async score(episode: Episode, task: Task): Promise<Scored & { scores: number[] }> {
    this.#scorings++;
    const { detector } = await this.#modelFor(episode);
    const scored = await detector.score(episode, task);
    // Most runs have one episode, and titling can use the scorers' memory. A second episode keeps them.
    if (this.#scorings === 1) await detector.dispose();
    return { ...scored, scores: Array.from(scored.scores, (score) => Number(score.toPrecision(4))) };
  }

  /**
   * For a transcript that is new, whose titles no cache holds. Besides saving time, the titler's threads then
   * take over the memory that Whisper's have just left.
   */
  async expectTitles({ language, sentences }: Transcript, { llm, outline }: Layout): Promise<void> {
    // A failure must not cost the transcript. Titling will meet it again, and report it.
    if (sentences.length > 0 && !llm && !outline) await this.#titles.warmUp(language).catch(() => {});
  }

  /** The chapters as they are before Segue writes any title. */
  async draft(episode: Episode, scored: Scored, options: Layout, task: Task): Promise<Draft[]> {
    const placed = await this.#placeOutline(episode, scored, options, task);
    const own = placed ?? (await this.#segment(episode, scored, options, task));
    return this.#consult(episode, own, placed || options.at ? undefined : scored, options, task);
  }

  async layOut(episode: Episode, scored: Scored, options: Layout, task: Task): Promise<GeneratedChapter[]> {
    const { transcript } = episode;
    const segments = await this.draft(episode, scored, options, task);
    const titles = await this.#titles.write(episode, segments, options, task);
    const chapters = segments.map((segment, index) => ({ ...titles[index]!, ...segment }));
    const { titleEndpoint, hints } = options;
    if (!titleEndpoint) return chapters;
    const only = (options.only ?? [...segments.keys()]).filter((index) => !segments[index]!.title);
    const { askEndpoint } = await import('../llm/endpoint.ts');
    return askEndpoint(
      titleEndpoint,
      { transcript, hints, only, cache: this.#context.cache },
      chapters,
      task,
    );
  }

  async dispose(): Promise<void> {
    await this.#kinds.dispose();
    await this.#titles.dispose();
    await this.#loaded.dispose();
  }

  /** The episode's topics and adverts. Those that have a kind have their titles. */
  async #segment(episode: Episode, scored: Scored, options: Layout, task: Task): Promise<Segment[]> {
    const { at, count, minLength } = options;
    if (at) return this.#kinds.segment(episode, givenStarts(at, episode), { keepStarts: true }, task);
    const { model } = await this.#modelFor(episode);
    const starts = chosenStarts({ ...scored, transcript: episode.transcript }, model, options, task);
    // A paper's model gets no help that the paper didn't give it.
    const constraints = { keepStarts: Boolean(model.preset), keepCount: count !== undefined, minLength };
    return this.#kinds.segment(episode, starts, { ...constraints, jingles: scored.jingles }, task);
  }

  /** Nothing if there is no outline, or none of it is found. */
  async #placeOutline(
    episode: Episode,
    scored: Scored,
    { outline, minLength }: Layout,
    task: Task,
  ): Promise<Draft[] | undefined> {
    if (!outline) return undefined;
    const { placeOutline } = await import('../outline/place.ts');
    return placeOutline(
      {
        outline,
        minLength,
        scored: { ...scored, transcript: episode.transcript },
        ...(await this.meaningsOf(episode, task)),
        withKinds: (starts) =>
          this.#kinds.segment(episode, starts, { minLength, jingles: scored.jingles }, task),
      },
      task,
    );
  }

  /** Has the language model, if there is one, write the words. Given `scored`, it also chooses the starts. */
  async #consult(
    episode: Episode,
    starts: Draft[],
    scored: Scored | undefined,
    options: Layout,
    task: Task,
  ): Promise<Draft[]> {
    const { llm, count, detail = 'normal', minLength, hints, only } = options;
    if (!llm) return starts;
    const { transcript } = episode;
    const { consult } = await import('../llm/consult.ts');
    const request = {
      ...{ transcript, starts, hints, only, minLength, cache: this.#context.cache },
      ...(await this.meaningsOf(episode, task)),
      candidates: scored && rankCandidates(scored, minLength),
      keepsCount: count !== undefined || detail !== 'normal',
    };
    return consult(llm, request, task);
  }

  meaningsOf(episode: Episode, task: Task): Promise<Meanings> {
    return readMeanings(episode, (textModel) => this.#encodersOf(textModel), task);
  }

  #modelFor({ transcript }: Episode): Promise<LoadedModel> {
    const path = shippedModel(transcript.language);
    return this.#loaded.get(this.#ownModel ? 'own model' : path, async () => {
      const model = this.#ownModel ?? (await readModel(path));
      const { runtime, cache } = this.#context;
      const encoders = new Encoders(runtime, cache, model.textModel, model.weights);
      const detector = new Detector(model, encoders);
      this.#encoders.set(model.textModel, encoders);
      return { model, detector, dispose: () => detector.dispose().then(() => encoders.dispose()) };
    });
  }

  /** Kinds and titles name their own text model, whichever one finds the boundaries. */
  async #encodersOf(name: string): Promise<Encoders> {
    const { runtime, cache } = this.#context;
    return (
      this.#encoders.get(name) ??
      this.#loaded.get(name, async () => new Encoders(runtime, cache, name, new Map()))
    );
  }
}

function chosenStarts(scored: Scored, model: Model, options: ChapterSettings, task: Task): Candidate[] {
  const starts = [{ start: 0, confidence: 1 }, ...decode(scored, model.decoder, options)];
  if (options.count && starts.length < options.count) {
    const message = `The episode has room for only ${starts.length} of the ${options.count} chapters asked for.`;
    task.onWarning?.({ code: 'fewer-chapters', message });
  }
  return starts;
}

function givenStarts(times: readonly number[], { transcript, audio }: Episode): Candidate[] {
  const starts = [...new Set(times)].sort((left, right) => left - right);
  // A transcript alone doesn't say where the episode ends.
  if (audio && starts.at(-1)! > transcript.duration) {
    const [start, end] = [starts.at(-1)!, transcript.duration].map((time) => formatClock(time));
    throw new SegueError(
      'input',
      `A chapter starts at ${start}, but ${audio} ends at ${end}; give this episode's times.`,
    );
  }
  return starts.map((start) => ({ start, confidence: 1 }));
}
