import { chooseBoundaries } from '../boundaries/boundaries.ts';
import type { Candidate, Scored } from '../boundaries/candidates.ts';
import type { Model } from '../boundaries/model.ts';
import { Scorer } from '../boundaries/scorer.ts';
import type { Episode } from '../core/episode.ts';
import { SegueError } from '../core/errors.ts';
import { Loaded } from '../core/loaded.ts';
import type { Task } from '../core/task.ts';
import { formatClock } from '../core/time.ts';
import { Encoders } from '../features/encoders.ts';
import { askEndpoint } from '../llm/endpoint.ts';
import type { Runtime } from '../nn/runtime.ts';
import { floats } from '../nn/tensor.ts';
import { TitleGenerator } from '../titles/generator/generator.ts';
import { writeTitles } from '../titles/titles.ts';
import type { GeneratedChapter, LayoutOptions } from './options.ts';
import type { Workshop } from './workshop.ts';

/** Takes episodes to titled chapters with one model. */
export class Chapterer {
  readonly #model: Model;
  readonly #encoders: Encoders;
  readonly #scorer: Scorer;
  readonly #runtime: Runtime;
  readonly #loaded = new Loaded();

  constructor(model: Model, { runtime, cache }: Workshop) {
    this.#model = model;
    this.#runtime = runtime;
    this.#encoders = new Encoders(runtime, cache, model.textModel, model.weights);
    this.#scorer = new Scorer(model, this.#encoders);
  }

  async score(episode: Episode, task: Task): Promise<Scored & { scores: number[] }> {
    const scored = await this.#scorer.score(episode, task);
    return { ...scored, scores: Array.from(scored.scores, (chance) => Number(chance.toPrecision(4))) };
  }

  async layOut(
    episode: Episode,
    scored: Scored,
    options: LayoutOptions,
    task: Task,
  ): Promise<GeneratedChapter[]> {
    const { transcript } = episode;
    const starts = options.at
      ? givenStarts(options.at, episode)
      : this.#chosenStarts({ ...scored, transcript }, options, task);
    const titles = await writeTitles(
      {
        transcript,
        starts: starts.map(({ start }) => start),
        hints: options.hints,
        embeddings: transcript.sentences.length
          ? await this.#encoders.encode('minilm', episode, task)
          : floats([], [0, 0]),
        embed: async (texts) =>
          (await this.#encoders.sentenceEncoder(task)).embed(texts, { signal: task.signal }),
        generator: () => this.#loaded.get('titles', () => TitleGenerator.load(this.#runtime, task)),
      },
      task,
    );
    const chapters = starts.map(({ start, confidence }, index) => ({
      start,
      end: starts[index + 1]?.start ?? Math.max(start, transcript.duration),
      ...titles[index]!,
      confidence,
    }));
    const { titleEndpoint, hints } = options;
    return titleEndpoint ? askEndpoint(titleEndpoint, { transcript, hints }, chapters, task) : chapters;
  }

  async dispose(): Promise<void> {
    await this.#loaded.dispose();
    await this.#scorer.dispose();
    await this.#encoders.dispose();
  }

  #chosenStarts(scored: Scored, options: LayoutOptions, task: Task): Candidate[] {
    const starts = [{ start: 0, confidence: 1 }, ...chooseBoundaries(scored, this.#model, options)];
    if (options.count && starts.length < options.count) {
      const message = `The episode has room for only ${starts.length} of the ${options.count} chapters asked for.`;
      task.onWarning?.({ code: 'fewer-chapters', message });
    }
    return starts;
  }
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
