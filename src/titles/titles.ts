import type { Chapter } from '../core/chapter.ts';
import type { Episode } from '../core/episode.ts';
import { Loaded } from '../core/loaded.ts';
import type { Stage } from '../core/stage.ts';
import type { Task } from '../core/task.ts';
import { type EncodersOf, readMeanings } from '../features/meanings.ts';
import { sentenceModelFor } from '../features/sentence-encoder.ts';
import { textModelAsset } from '../features/text-model.ts';
import { assignTitles, type Gist } from './assign.ts';
import { keyPhrases } from './key-phrases.ts';
import { weighKeywords } from './keywords.ts';
import { readTitleModel } from './model.ts';
import { type TaggedEpisode, tagEpisode } from './passages.ts';
import type { Phrase } from './phrases.ts';
import { tellingQuotation } from './quotation.ts';
import { followsStyle } from './style.ts';
import type { Draft, Machine, Reading } from './titler.ts';
import { TITLERS, titlerFor } from './titlers.ts';
import { capitalise, isMark, tokenise } from './tokens.ts';
import { wordingFor } from './wording.ts';

/** A draft that is likelier than this to be untrue is neither used nor offered. */
const MOST_UNTRUE = 0.27;
/** A phrase that the chapter says is seldom false, and seldom a whole title. */
const PLAIN_PHRASE = { publishable: 0.1, untrue: 0.1 };

/** A part of an episode. One that has a title keeps it. */
type Segment = Pick<Chapter, 'start' | 'kind'> & { title?: string };

export interface TitleOptions {
  /** Show notes or a list of names, so that titles spell them right. */
  hints?: string;
  /** The segments to title and describe. The others come back with the title they had, or none. Default: all. */
  only?: readonly number[];
}

export interface ChapterWords extends Pick<Chapter, 'title' | 'titleConfidence' | 'keywords' | 'summary'> {
  /** Other titles that would fit, best first. */
  alternatives: string[];
}

function gistOf(title: string, { language }: TaggedEpisode): Gist {
  const keys = tokenise(title).flatMap((token) => (isMark(token) ? [] : token.key));
  const stems = keys.filter((key) => !language.isStopWord(key)).map(language.stem);
  return { stems: [...new Set(stems.length > 0 ? stems : keys)], opening: keys.slice(0, 2).join(' ') };
}

/** Titles that only name what the chapter says most: its best phrases, each with the next unless it is long. */
function plainDrafts(phrases: readonly Phrase[], code: string): Draft[] {
  return phrases.flatMap((phrase, index) => {
    const parts = phrase.tokens.length > 2 ? [phrase] : phrases.slice(index, index + 2);
    const text = parts.map((part) => part.text).join(wordingFor(code).and);
    const rank = { ...PLAIN_PHRASE, publishable: PLAIN_PHRASE.publishable / (index + 1) };
    return { text: phrase.tokens[0]!.hinted ? text : capitalise(text), ...rank };
  });
}

export function titleStages(language: string): Stage[] {
  return [
    { id: 'titles 2', assets: [textModelAsset(sentenceModelFor(language))] },
    ...TITLERS.map(({ id, assets }) => ({ id, assets: id === titlerFor(language).id ? assets : [] })),
  ];
}

/** The stage that gives each topic a title, keywords and a summary. A titler loads when a chapter first needs it. */
export class Titles {
  readonly #machine: Machine;
  readonly #encodersOf: EncodersOf;
  readonly #loaded = new Loaded();

  constructor(machine: Machine, encodersOf: EncodersOf) {
    this.#machine = machine;
    this.#encodersOf = encodersOf;
  }

  /** What a titler works from. `starts` are in order. */
  async read(
    episode: Episode,
    starts: readonly number[],
    hints: string | undefined,
    task: Task,
  ): Promise<Reading> {
    const { transcript } = episode;
    const model = await this.#loaded.get('model', readTitleModel);
    const { embeddings, embed } = await readMeanings(episode, this.#encodersOf, task);
    const tagged = await tagEpisode({ transcript, starts, hints, embeddings }, model.lexicon);
    return {
      episode: tagged,
      keywords: weighKeywords(tagged, model.keywords),
      embed,
    };
  }

  async write(
    source: Episode,
    segments: readonly Segment[],
    options: TitleOptions,
    task: Task,
  ): Promise<ChapterWords[]> {
    task.signal?.throwIfAborted();
    const only = new Set(options.only ?? segments.keys());
    const reading = await this.read(
      source,
      segments.map(({ start }) => start),
      options.hints,
      task,
    );
    const { episode, keywords } = reading;
    const { passages, language, code } = episode;

    const wanted = [...segments.keys()].filter(
      (index) => only.has(index) && segments[index]!.title === undefined,
    );
    const titler = titlerFor(code);
    const loaded = await this.#loaded.get(titler.id, () => titler.load(this.#machine));
    const drafted = await loaded.draft(reading, wanted, task);
    task.signal?.throwIfAborted();
    const drafts = new Map(wanted.map((index, place) => [index, drafted[place]!]));

    const withGist = (draft: Draft): Draft & Gist => ({ ...draft, ...gistOf(draft.text, episode) });
    const choices = passages.map((passage, index) => {
      const own = (drafts.get(index) ?? []).map(withGist);
      const stems = own.map((draft) => draft.stems);
      const phrases = only.has(index) ? keyPhrases(passage, language, keywords[index]!, stems) : [];
      const trusted = own.filter(
        ({ text, untrue }) => untrue <= MOST_UNTRUE && followsStyle(text, passage, code),
      );
      return { phrases, trusted, plain: plainDrafts(phrases, code).map(withGist) };
    });
    const given = segments.flatMap(({ title }) => (title ? gistOf(title, episode) : []));
    const written = assignTitles(
      choices.map(({ trusted }) => trusted),
      given,
    );
    const plain = assignTitles(
      choices.map((own, index) => (drafts.has(index) && written[index]!.length === 0 ? own.plain : [])),
      [...given, ...written.flatMap((own) => own.slice(0, 1))],
    );

    return segments.map(({ title, kind }, index): ChapterWords => {
      if (!only.has(index)) return { title: title ?? '', alternatives: [] };
      // A segment with a kind is no topic, but its phrases help whoever finds that it is one after all.
      if (kind)
        return {
          title: title ?? '',
          alternatives: choices[index]!.plain.slice(0, 1).map(({ text }) => text),
        };
      const [first, ...others] = [...written[index]!, ...plain[index]!];
      const phrases = choices[index]!.phrases.map(({ text }) => text);
      const summary = tellingQuotation(passages[index]!, keywords[index]!, code);
      return {
        title: title ?? first?.text ?? wordingFor(code).chapter.replace('#', String(index + 1)),
        alternatives: others.map(({ text }) => text),
        ...(title === undefined && { titleConfidence: Number((first?.publishable ?? 0).toFixed(3)) }),
        ...(phrases.length > 0 && { keywords: phrases }),
        ...(summary && { summary }),
      };
    });
  }

  dispose(): Promise<void> {
    return this.#loaded.dispose();
  }
}
