import { sum } from '../core/statistics.ts';
import { HAS_UNSPACED } from '../transcripts/scripts.ts';
import { best, Counts } from './counts.ts';
import type { Keywords } from './keywords.ts';
import type { Language } from './languages/language.ts';
import type { Passage } from './passages.ts';
import { findPhrases, type Phrase } from './phrases.ts';
import { isPublishable } from './style.ts';
import { isContent } from './tokens.ts';

const MOST_PHRASES = 5;
/** A phrase with less than this share of the best one's weight is said only in passing. */
const LEAST_SHARE = 0.15;

/** Where no spaces part the words, one may be a piece of another: 河子 of 横道河子镇. */
function overlap(one: string, other: string): boolean {
  return one === other || (HAS_UNSPACED.test(one) && (one.includes(other) || other.includes(one)));
}

/** `drafts` are the stems of a chapter's possible titles, which show what it is about better than counts do. */
export function withDrafted(keywords: Keywords, drafts: readonly string[][]): Keywords {
  const weights = new Counts(keywords);
  for (const stem of drafts.flat()) weights.add(stem, 1 / (2 * drafts.length));
  return weights;
}

/** The noun phrases that a chapter says and dwells on, best first, no two with a word in common. */
export function keyPhrases(passage: Passage, language: Language, keywords: Keywords): Phrase[] {
  const weightOf = (stem: string): number => keywords.get(stem) ?? 0;
  const weight = ({ stems, timesWhole }: Phrase): number =>
    (sum(stems.map(weightOf)) / Math.sqrt(stems.length)) * Math.log2(2 + timesWhole);
  const phrases = findPhrases(passage, language).filter(
    ({ kind, tokens }) =>
      kind === 'noun' && tokens.every((token) => isContent(token) && isPublishable(token)),
  );

  const chosen: Phrase[] = [];
  for (const phrase of best(phrases, Infinity, weight)) {
    if (chosen.length === MOST_PHRASES || weight(phrase) <= LEAST_SHARE * weight(chosen[0] ?? phrase)) break;
    if (!chosen.some(({ stems }) => stems.some((stem) => phrase.stems.some((own) => overlap(own, stem)))))
      chosen.push(phrase);
  }
  return chosen;
}
