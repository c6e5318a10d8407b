// Titles in languages that the generator doesn't write: phrases picked from the chapter.
import { sum } from '../core/statistics.ts';
import { row } from '../nn/tensor.ts';
import { type Candidate, describeCandidates, shortlist } from './candidates.ts';
import type { Draft } from './choose.ts';
import type { Episode } from './episode.ts';
import type { Keywords } from './keywords.ts';
import type { TitleRequest } from './request.ts';
import { capitalise } from './tokens.ts';
import { type Forest, logit } from './trees.ts';
import type { Wording } from './wording.ts';

/** Each chapter's possible titles, ready to be ranked. */
export async function findCandidates(
  episode: Episode,
  keywords: readonly Keywords[],
  embed: TitleRequest['embed'],
): Promise<Candidate[][]> {
  const shortlists = episode.passages.map((passage, index) => shortlist(passage, episode, keywords[index]!));
  const texts = [...new Set(shortlists.flat().map(({ text }) => text))];
  if (texts.length === 0) return shortlists.map(() => []);

  const vectors = await embed(texts);
  const places = new Map(texts.map((text, place) => [text, place]));
  return describeCandidates(episode, keywords, shortlists, ({ text }) => row(vectors, places.get(text)!));
}

/** Added to the ranker's logit, for what ROUGE-L can't teach it: how a title reads. */
function preference({ phrases, features }: Candidate): number {
  const [isPair, isNoun] = [phrases.length > 1, phrases.length === 1 && phrases[0]!.kind === 'noun'];
  const faults = [
    // "Agents and transactions" is half way to a bag of keywords.
    0.2 * Number(isPair) + 0.12 * features.loneNouns! ** 2,
    // "An email" says too little.
    0.3 * Number(features.contentWords === 1),
    // It was only ever said as part of a longer compound.
    0.3 * Number(features.wholeShare === 0),
    // Slips of the tongue and of the recogniser seldom happen twice.
    0.2 * Number(features.weakestJoint! < 2),
  ];
  // Makers often title a chapter by its first words, where a listener wants all of it.
  return 0.5 * features.chapterLead! + 0.03 * Number(!isPair && !isNoun) - sum(faults);
}

export function titleText({ phrases }: Candidate, { and }: Wording): string {
  const text = phrases.map((phrase) => phrase.text).join(and);
  return phrases[0]!.tokens[0]!.hinted ? text : capitalise(text);
}

export function toDraft(candidate: Candidate, ranker: Forest, wording: Wording): Draft {
  return {
    text: titleText(candidate, wording),
    stems: candidate.phrases.flatMap(({ stems }) => stems),
    score: logit(ranker, candidate.features) + preference(candidate),
  };
}
