import type { Chapter } from '../core/chapter.ts';
import type { Episode } from '../core/episode.ts';
import { Loaded } from '../core/loaded.ts';
import type { Stage } from '../core/stage.ts';
import type { Task } from '../core/task.ts';
import { type EncodersOf, readMeanings } from '../features/meanings.ts';
import { sentenceModelFor } from '../features/sentence-encoder.ts';
import { textModelAsset } from '../features/text-model.ts';
import { assignTitles, type Gist } from './assign.ts';
import { readJudge } from './judge.ts';
import { keyPhrases, withDrafted } from './key-phrases.ts';
import { weighKeywords } from './keywords.ts';
import { readTitleModel } from './model.ts';
import { type TaggedEpisode, tagEpisode } from './passages.ts';
import type { Phrase } from './phrases.ts';
import { picker } from './picker/picker.ts';
import { describeQuotations, tellingQuotation } from './quotation.ts';
import { styleCheck } from './style.ts';
import type { Draft, LoadedTitler, Machine, Reading, Titler } from './titler.ts';
import { TITLERS, titlerFor } from './titlers.ts';
import { capitalise, isMark, tokenise } from './tokens.ts';
import { wordingFor } from './wording.ts';

/** A draft that is likelier than this to be untrue is neither used nor offered. */
const MOST_UNTRUE = 0.3;
/** The picker's judge didn't learn from chapters as hard as those that the writer fails at. */
const STAND_IN_TRUST = 0.5;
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

type Compared = Draft & Gist;

export function gistOf(title: string, { language }: TaggedEpisode): Gist {
  const keys = tokenise(title).flatMap((token) => (isMark(token) ? [] : token.key));
  const stems = keys.filter((key) => !language.isStopWord(key)).map(language.stem);
  return { stems: [...new Set(stems.length > 0 ? stems : keys)], opening: keys.slice(0, 2).join(' ') };
}

/** Each chapter's drafts, without those that break the style or may be untrue. */
function trusted(drafts: readonly Compared[][], { passages, code }: TaggedEpisode): Compared[][] {
  return drafts.map((own, index) => {
    if (own.length === 0) return [];
    const followsStyle = styleCheck(passages[index]!, code);
    return own.filter(({ text, untrue }) => untrue <= MOST_UNTRUE && followsStyle(text));
  });
}

/** Titles that only name what the chapter says most: its best phrases, each with the next unless it is long. */
function plainDrafts(phrases: readonly Phrase[], episode: TaggedEpisode): Compared[] {
  return phrases.flatMap((phrase, index) => {
    const parts = phrase.tokens.length > 2 ? [phrase] : phrases.slice(index, index + 2);
    const text = parts.map((part) => part.text).join(wordingFor(episode.code).and);
    const rank = { ...PLAIN_PHRASE, publishable: PLAIN_PHRASE.publishable / (index + 1) };
    return { text: phrase.tokens[0]!.hinted ? text : capitalise(text), ...rank, ...gistOf(text, episode) };
  });
}

export function titleStages(language: string): Stage[] {
  return [
    { id: 'titles 4', assets: [textModelAsset(sentenceModelFor(language))] },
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

  /** Lets the language's titler load while other stages work. */
  async warmUp(language?: string): Promise<void> {
    await (await this.#load(titlerFor(language))).warmUp?.();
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
      countPieces: async (texts) => {
        const encoders = await this.#encodersOf(sentenceModelFor(transcript.language));
        const encoder = await encoders.sentenceEncoder(task);
        return texts.map((text) => encoder.model.tokenise(text).length);
      },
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
    const { episode } = reading;
    const { passages, language, code } = episode;
    const given = segments.flatMap(({ title }) => (title ? gistOf(title, episode) : []));
    const wanted = [...segments.keys()].filter(
      (index) => only.has(index) && segments[index]!.title === undefined,
    );

    const titler = titlerFor(code);
    const drafts = await this.#draft(titler, reading, wanted, task);
    const written = assignTitles(trusted(drafts, episode), given);
    const subjects = drafts.map((own) => own.map(({ stems }) => stems));
    const keywords = reading.keywords.map((own, index) => withDrafted(own, subjects[index]!));
    const phrases = passages.map((passage, index) =>
      only.has(index) ? keyPhrases(passage, language, keywords[index]!) : [],
    );

    const failed = wanted.filter((index) => written[index]!.length === 0);
    const picked = await this.#draft(picker, { ...reading, keywords }, titler === picker ? [] : failed, task);
    const standIns = assignTitles(
      trusted(picked, episode).map((own, index) => [
        ...own.map((draft) => ({ ...draft, publishable: STAND_IN_TRUST * draft.publishable })),
        ...(failed.includes(index) ? plainDrafts(phrases[index]!, episode) : []),
      ]),
      [...given, ...written.flatMap((own) => own.slice(0, 1))],
    );

    const quotationJudge = await this.#loaded.get('quotations', () => readJudge('quotations'));
    return segments.map(({ title, kind }, index): ChapterWords => {
      if (!only.has(index)) return { title: title ?? '', alternatives: [] };
      const said = phrases[index]!;
      // A segment with a kind is no topic, but its phrases help whoever finds that it is one after all.
      if (kind)
        return {
          title: title ?? '',
          alternatives: plainDrafts(said, episode)
            .slice(0, 1)
            .map(({ text }) => text),
        };
      const [first, ...others] = [...written[index]!, ...standIns[index]!];
      const subject = title ? [gistOf(title, episode).stems] : subjects[index]!;
      const summary = tellingQuotation(describeQuotations(reading, index, subject), quotationJudge);
      return {
        title: title ?? first?.text ?? wordingFor(code).chapter.replace('#', String(index + 1)),
        alternatives: others.map(({ text }) => text),
        ...(title === undefined && { titleConfidence: Number((first?.publishable ?? 0).toFixed(3)) }),
        ...(said.length > 0 && { keywords: said.map(({ text }) => text) }),
        ...(summary && { summary }),
      };
    });
  }

  /** Every chapter's drafts. Those that aren't wanted have none. */
  async #draft(
    titler: Titler,
    reading: Reading,
    wanted: readonly number[],
    task: Task,
  ): Promise<Compared[][]> {
    const { episode } = reading;
    const drafts = episode.passages.map((): Compared[] => []);
    if (wanted.length === 0) return drafts;
    const loaded = await this.#load(titler);
    for (const [place, own] of (await loaded.draft(reading, wanted, task)).entries())
      drafts[wanted[place]!] = own.map((draft) => ({ ...draft, ...gistOf(draft.text, episode) }));
    task.signal?.throwIfAborted();
    return drafts;
  }

  #load(titler: Titler): Promise<LoadedTitler> {
    return this.#loaded.get(titler.id, () => titler.load(this.#machine));
  }

  dispose(): Promise<void> {
    return this.#loaded.dispose();
  }
}
