// Has a language model choose the starts and write the words, and keeps only what Segue's own evidence bears out.
import type { Candidate } from '../boundaries/candidates.ts';
import type { Task } from '../core/task.ts';
import type { Span } from '../core/time.ts';
import type { Endpoint } from '../core/value-types.ts';
import type { Meanings } from '../features/meanings.ts';
import type { ResultCache } from '../files/result-cache.ts';
import { row } from '../nn/tensor.ts';
import { detectLanguage } from '../transcripts/language.ts';
import { Chat, Failure, type Question } from './chat.ts';
import { inParts, isCredible, offer, settle } from './choice.ts';
import { type Description, MOST_CHAPTERS, type Subject, whatAbout, whichStarts } from './questions.ts';
import { areRelevant } from './relevance.ts';

/** Local models read slowly, and these requests are long. */
const DEFAULT_TIMEOUT_SECONDS = 600;
/** A model whose topics have fewer fit titles than this share is not believed at all. */
const LEAST_FIT = 0.6;
/** Listeners skip a chapter of a kind unheard, so a longer one than this must be hiding talk. */
const MOST_SKIPPED_SECONDS = 300;

type Draft = Candidate & Description & Span;

interface Consultation<Start extends Draft> extends Subject, Meanings {
  /** Segue's own result, from 0 on. Titles that are there already are the user's, and stay. */
  starts: readonly Start[];
  /** Best first. Without them the starts stay, and the model only writes. */
  candidates?: readonly Candidate[];
  /** Whether the user has asked for as many chapters as there are `starts`. */
  keepsCount?: boolean;
  minLength?: number;
  /** The indices of the chapters to describe, where the starts stay. Default: all. */
  only?: readonly number[];
  cache: ResultCache;
}

/** A reply that arrived whole, and that the evidence is against. */
class Doubt extends Error {}

class Consultant<Start extends Draft> {
  readonly chat: Chat;
  readonly #request: Consultation<Start>;
  readonly #task: Task;
  readonly #model: string;

  constructor(endpoint: Endpoint, request: Consultation<Start>, task: Task) {
    const { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = endpoint;
    this.chat = new Chat({ ...endpoint, timeoutSeconds }, request.cache, task);
    this.#request = request;
    this.#task = task;
    this.#model = endpoint.model;
  }

  /** The model's starts, or nothing if they are not credible. Those whose chapter a constraint has changed have no words. */
  async choose(candidates: readonly Candidate[]): Promise<Draft[] | undefined> {
    const { starts: own, transcript, keepsCount, minLength } = this.#request;
    const offered = offer(own, candidates, transcript.duration);
    const parts = inParts(offered);
    const share = (shown: Candidate[]): number =>
      Math.max(1, own.filter((start) => shown.includes(start)).length);
    const answers = await this.#askAll(
      parts.map(({ shown }) => whichStarts(this.#request, shown, keepsCount ? share(shown) : undefined)),
    );
    const described = parts.flatMap(({ decided }, part) =>
      answers[part]!.filter(({ start }) => decided.some((candidate) => candidate.start === start)),
    );
    const chosen = offered.filter(
      ({ start }) => start === 0 || described.some((chapter) => chapter.start === start),
    );
    const fit = await this.#fitOnes(described, chosen);
    if (!isCredible(chosen, offered, own, transcript.duration)) return undefined;

    const settled = settle(chosen, offered, transcript.duration, {
      count: keepsCount ? own.length : undefined,
      minLength,
    });
    if (keepsCount && settled.length < own.length) return undefined;
    return settled.map((candidate, index) => {
      const { start, confidence } = candidate;
      const end = settled[index + 1]?.start ?? transcript.duration;
      if (!chosen.includes(candidate)) return { start, end, confidence };
      const isWhole = settled[index + 1] === chosen[chosen.indexOf(candidate) + 1];
      // Two judges who agree are surer than one.
      return {
        ...(isWhole && fit.find((chapter) => chapter.start === start)),
        start,
        end,
        confidence: (1 + confidence) / 2,
      };
    });
  }

  /** Adds words to the `wanted` ones of the chapters. */
  async describe<Given extends Draft>(
    chapters: readonly Given[],
    wanted: (chapter: Given, index: number) => boolean,
  ): Promise<Given[]> {
    const spans = chapters.filter(wanted);
    const groups = Array.from({ length: Math.ceil(spans.length / MOST_CHAPTERS) }, (_, group) =>
      spans.slice(group * MOST_CHAPTERS, (group + 1) * MOST_CHAPTERS),
    );
    const answers = await this.#askAll(groups.map((group) => whatAbout(this.#request, group)));
    if (answers.flat().length < LEAST_FIT * spans.length) throw new Doubt('it passed over most chapters');
    const fit = await this.#fitOnes(answers.flat(), chapters);
    return chapters.map((chapter) => ({ ...fit.find(({ start }) => start === chapter.start), ...chapter }));
  }

  async #askAll(questions: Question<Description[]>[]): Promise<Description[][]> {
    const answers: Description[][] = [];
    for (const [done, question] of questions.entries()) {
      this.#task.onProgress?.({ stage: 'title', done, total: questions.length, subject: this.#model });
      const answer = await this.chat.ask(question);
      if (answer instanceof Failure) throw answer;
      answers.push(answer);
    }
    return answers;
  }

  /** The descriptions whose titles are new, and about their chapters. Throws if too few are. */
  async #fitOnes(described: Description[], chapters: readonly Description[]): Promise<Description[]> {
    const { transcript, embeddings, embed } = this.#request;
    const others = chapters.filter(({ start }) => !described.some((chapter) => chapter.start === start));
    const taken = new Set(others.map(({ title }) => title?.toLowerCase()));
    const lengthFrom = (start: number): number =>
      (chapters.find((next) => next.start > start)?.start ?? transcript.duration) - start;
    const isNew = (title: string): boolean => !taken.has(title) && Boolean(taken.add(title));
    const titled = described.filter(
      ({ start, title, kind }) =>
        title && (kind ? lengthFrom(start) <= MOST_SKIPPED_SECONDS : isNew(title.toLowerCase())),
    );
    const topics = titled.filter(({ kind }) => !kind);
    const vectors = await embed(topics.map(({ title, summary = '' }) => `${title}. ${summary}`));
    const texts = topics.map(({ start }, index) => ({ start, vector: row(vectors, index) }));
    const relevant = areRelevant(
      texts,
      chapters.map(({ start }) => start),
      transcript,
      embeddings,
    );
    const fit = titled.filter((chapter) => chapter.kind || relevant[topics.indexOf(chapter)]);

    const summaries = fit.map(({ start, summary = '' }) => ({ start, end: start, text: summary }));
    if (
      (transcript.language ?? 'en') !== 'en' &&
      summaries.length > 2 &&
      detectLanguage(summaries) === 'en'
    ) {
      throw new Doubt("it did not write in the episode's language");
    }
    // A label can't be checked against the speech, so labels must not stand in for titles.
    const labels = Math.min(fit.filter(({ kind }) => kind).length, 2 + described.length / 3);
    if (relevant.filter(Boolean).length + labels < LEAST_FIT * described.length) {
      throw new Doubt('its titles did not fit their chapters');
    }
    return fit;
  }
}

/** Where the model fails or isn't believed, Segue's own starts stand, with one warning. A start may still lack a title. */
export async function consult<Start extends Draft>(
  endpoint: Endpoint,
  request: Consultation<Start>,
  task: Task,
): Promise<(Start | Draft)[]> {
  const { starts, candidates, only, transcript } = request;
  if (transcript.sentences.length === 0) return [...starts];
  const consultant = new Consultant(endpoint, request, task);
  const name = `The language model ${JSON.stringify(endpoint.model)} at ${consultant.chat.host}`;
  let chosen: Draft[] | undefined;
  try {
    chosen = candidates && (await consultant.choose(candidates));
    if (chosen) return await consultant.describe(chosen, ({ title }) => !title);
    const described = await consultant.describe(starts, (_, index) => only?.includes(index) ?? true);
    const message = `${name} chose starts that Segue's own evidence is against, so it only wrote the titles; a larger model may do better.`;
    if (candidates) task.onWarning?.({ code: 'llm-overruled', message });
    return described;
  } catch (error) {
    if (!(error instanceof Failure || error instanceof Doubt)) throw error;
    // A chapter or two that it could not describe at a second try get Segue's titles.
    if (chosen && error instanceof Doubt) return chosen;
    const outcome = chosen ? "some chapters have Segue's own titles" : "Segue's own result stands";
    task.onWarning?.(
      error instanceof Doubt
        ? {
            code: 'llm-overruled',
            message: `${name} was overruled (${error.message}), so ${outcome}; try a larger model.`,
          }
        : {
            code: 'llm',
            message: `${name} failed (${error.message}), so ${outcome}; check its address, name, key and time limit.`,
          },
    );
    return chosen ?? [...starts];
  }
}
