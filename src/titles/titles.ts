import type { ChapterKind } from '../core/chapter.ts';
import type { Task } from '../core/task.ts';
import type { Transcript } from '../core/transcript.ts';
import type { Tensor } from '../nn/tensor.ts';
import { chooseTitles } from './choose.ts';
import { draftTitles } from './draft.ts';
import type { TitleEndpoint } from './endpoint.ts';
import { type Passage, readEpisode } from './episode.ts';
import { findKind } from './kinds.ts';
import { readTitleModel, type TitleModel } from './model.ts';
import { findSponsors } from './sponsors.ts';
import { type Wording, wordingFor } from './wording.ts';

/** An episode whose chapters need titles. */
export interface TitleRequest {
  /** Without a language, it is taken for English. */
  transcript: Transcript;
  /** The chapters' starts in seconds, in order. */
  starts: readonly number[];
  /** Show notes or a list of names, so that titles spell them right. */
  hints?: string;
  /** [sentences, width]: unit vectors. For English they must be all-MiniLM-L6-v2's. */
  embeddings: Tensor;
  /** Embeds phrases with the encoder that made `embeddings`. */
  embed(texts: string[]): Promise<Tensor>;
  /** A language model to ask for titles and summaries. It is sent the transcript. */
  endpoint?: TitleEndpoint;
}

export interface ChapterTitle {
  title: string;
  /** Other titles that would fit, best first. */
  alternatives: string[];
  kind?: ChapterKind;
  /** One line about the chapter. Only an endpoint writes it. */
  summary?: string;
}

/** Sponsors named in one title, which keeps it within eight words. */
const MOST_SPONSORS = 2;

let shippedModel: TitleModel | undefined;

/** It always starts with the kind's label, so that players can skip by it. */
function labelOf(kind: ChapterKind, passage: Passage, wording: Wording): string {
  const sponsors = kind === 'advert' ? findSponsors(passage).slice(0, MOST_SPONSORS) : [];
  return sponsors.length > 0 ? `${wording[kind]}: ${sponsors.join(wording.and)}` : wording[kind];
}

/** Titles drawn from each chapter's own words. */
export async function titlesFrom(model: TitleModel, request: TitleRequest): Promise<ChapterTitle[]> {
  const episode = await readEpisode(request, model.lexicon);
  const wording = wordingFor(request.transcript.language ?? 'en');
  const drafts = await draftTitles(episode, model.keywords, request.embed);
  const kinds = episode.passages.map((_, index) => findKind(episode, index, model.kinds));
  // An intro previews the topics, and must not use up their titles.
  const topics = chooseTitles(
    drafts.map((draft, index) => (kinds[index] ? [] : draft)),
    model.ranker,
    wording,
  );

  return episode.passages.map((passage, index) => {
    const kind = kinds[index];
    if (kind) {
      const [alternatives = []] = chooseTitles([drafts[index]!], model.ranker, wording);
      return { title: labelOf(kind, passage, wording), alternatives: alternatives.slice(0, -1), kind };
    }
    const [title = wording.chapter.replace('#', String(index + 1)), ...alternatives] = topics[index]!;
    return { title, alternatives };
  });
}

/** One title for each start. */
export async function writeTitles(request: TitleRequest, task: Task = {}): Promise<ChapterTitle[]> {
  task.signal?.throwIfAborted();
  shippedModel ??= await readTitleModel();
  const titles = await titlesFrom(shippedModel, request);
  task.signal?.throwIfAborted();
  if (!request.endpoint) return titles;
  const { askEndpoint } = await import('./endpoint.ts');
  return askEndpoint(request.endpoint, request, titles, task);
}
