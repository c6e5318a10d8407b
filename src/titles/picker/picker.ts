// Titles in languages that the writer doesn't write: phrases picked from the chapter.
import { sigmoid, sum } from '../../core/statistics.ts';
import { row } from '../../nn/tensor.ts';
import type { Keywords } from '../keywords.ts';
import { readTitleModel } from '../model.ts';
import type { TaggedEpisode } from '../passages.ts';
import type { Draft, Embed, Titler } from '../titler.ts';
import { capitalise } from '../tokens.ts';
import { type Forest, forestLogit } from '../trees.ts';
import { wordingFor } from '../wording.ts';
import { describeCandidates, type PhraseTitle, shortlist } from './candidates.ts';

/** Each chapter's possible titles, ready to be ranked. */
export async function findCandidates(
  episode: TaggedEpisode,
  keywords: readonly Keywords[],
  embed: Embed,
  wanted: ReadonlySet<number> = new Set(episode.passages.keys()),
): Promise<PhraseTitle[][]> {
  const shortlists = episode.passages.map((passage, index) =>
    wanted.has(index) ? shortlist(passage, episode, keywords[index]!) : [],
  );
  const texts = [...new Set(shortlists.flat().map(({ text }) => text))];
  if (texts.length === 0) return shortlists.map(() => []);

  const vectors = await embed(texts);
  const places = new Map(texts.map((text, place) => [text, place]));
  return describeCandidates(episode, keywords, shortlists, ({ text }) => row(vectors, places.get(text)!));
}

/** Added to the ranker's logit, for what ROUGE-L can't teach it: how a title reads. */
function preference({ phrases, features }: PhraseTitle): number {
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

export function titleText({ phrases }: PhraseTitle, code: string): string {
  const text = phrases.map((phrase) => phrase.text).join(wordingFor(code).and);
  return phrases[0]!.tokens[0]!.hinted ? text : capitalise(text);
}

function toDraft(candidate: PhraseTitle, ranker: Forest, code: string): Draft {
  const publishable = sigmoid(forestLogit(ranker, candidate.features) + preference(candidate));
  return { text: titleText(candidate, code), publishable, untrue: 0 };
}

/** Picks a phrase that the chapter says, or two, in any language. */
export const picker: Titler = {
  id: 'picker 1',
  assets: [],
  writes: () => true,
  async load() {
    const { ranker } = await readTitleModel();
    return {
      async draft({ episode, keywords, embed }, wanted) {
        const candidates = await findCandidates(episode, keywords, embed, new Set(wanted));
        return wanted.map((index) => candidates[index]!.map((own) => toDraft(own, ranker, episode.code)));
      },
    };
  },
};
