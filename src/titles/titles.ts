import type { Task } from '../core/task.ts';
import { chooseTitles, type Draft } from './choose.ts';
import { type Episode, readEpisode } from './episode.ts';
import { generateDrafts } from './generator/drafts.ts';
import { weighKeywords } from './keywords.ts';
import { readTitleModel, type TitleModel } from './model.ts';
import { findCandidates, toDraft } from './picker.ts';
import type { ChapterTitle, TitleRequest } from './request.ts';
import { type Wording, wordingFor } from './wording.ts';

let shippedModel: TitleModel | undefined;

/** Titles are generated in English, and picked from each chapter's phrases in other languages. */
async function draftTitles(
  episode: Episode,
  model: TitleModel,
  request: TitleRequest,
  wording: Wording,
  task: Task,
): Promise<Draft[][]> {
  const keywords = weighKeywords(episode, model.keywords);
  if (episode.lexicon) return generateDrafts(episode.passages, keywords, episode.lexicon, request, task);
  const candidates = await findCandidates(episode, keywords, request.embed);
  return candidates.map((own) => own.map((candidate) => toDraft(candidate, model.ranker, wording)));
}

export async function titlesFrom(
  model: TitleModel,
  request: TitleRequest,
  task: Task = {},
): Promise<ChapterTitle[]> {
  const episode = await readEpisode(request, model.lexicon);
  const wording = wordingFor(request.transcript.language ?? 'en');
  const drafts = await draftTitles(episode, model, request, wording, task);
  const { labels = [] } = request;
  // An intro previews the topics, and must not use up their titles.
  const topics = chooseTitles(drafts.map((draft, index) => (labels[index] ? [] : draft)));

  return episode.passages.map((_, index) => {
    const label = labels[index];
    if (label) {
      const [alternatives = []] = chooseTitles([drafts[index]!]);
      return { title: label, alternatives: alternatives.slice(0, -1) };
    }
    const [title = wording.chapter.replace('#', String(index + 1)), ...alternatives] = topics[index]!;
    return { title, alternatives };
  });
}

/** One title for each start. */
export async function writeTitles(request: TitleRequest, task: Task = {}): Promise<ChapterTitle[]> {
  task.signal?.throwIfAborted();
  shippedModel ??= await readTitleModel();
  const titles = await titlesFrom(shippedModel, request, task);
  task.signal?.throwIfAborted();
  return titles;
}
