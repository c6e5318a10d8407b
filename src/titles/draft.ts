import { row } from '../nn/tensor.ts';
import { type Candidate, describeCandidates, shortlist } from './candidates.ts';
import type { Episode } from './episode.ts';
import { describeKeywords } from './keywords.ts';
import type { TitleRequest } from './request.ts';
import { type Forest, logit, sigmoid } from './trees.ts';

/** Each chapter's possible titles, ready to be ranked. */
export async function draftTitles(
  episode: Episode,
  keywordForest: Forest,
  embed: TitleRequest['embed'],
): Promise<Candidate[][]> {
  const keywords = describeKeywords(episode).map(
    (words) => new Map([...words].map(([stem, features]) => [stem, sigmoid(logit(keywordForest, features))])),
  );
  const shortlists = episode.passages.map((passage, index) => shortlist(passage, episode, keywords[index]!));
  const texts = [...new Set(shortlists.flat().map(({ text }) => text))];
  if (texts.length === 0) return shortlists.map(() => []);

  const vectors = await embed(texts);
  const places = new Map(texts.map((text, place) => [text, place]));
  return describeCandidates(episode, keywords, shortlists, ({ text }) => row(vectors, places.get(text)!));
}
