import type { Tokeniser } from '../../nn/tokeniser.ts';
import type { Lexicon } from '../lexicon.ts';
import { isCapitalised, isMark } from '../tokens.ts';
import type { Speech } from './prompt.ts';
import { END } from './t5.ts';
import { FUNCTION_WORDS, inflections, isPublishable, PLAIN_WORDS } from './words.ts';

/** A place in the tree that spells the allowed words token by token. */
export interface Branch {
  /** By a token's place in the vocabulary's `ids`. */
  next: Map<number, Branch>;
  /** The word that is whole here. */
  word?: string;
}

/** What the generator may write for one chapter. */
export interface Vocabulary {
  /** The tokens that it chooses among: `END`, then `MARKS`, then those of the words. */
  ids: number[];
  root: Branch;
}

export const MARKS = [',', ':', '?'] as const;

/** A word this common is too short or too vague to have forms that mean the same. */
const LEAST_RARITY = 0.7;

/** The chapter's words with their other forms, and the closed lists. So no title can bring in a name or a number. */
export function allowedWords(speech: Speech, lexicon: Lexicon): Set<string> {
  const said = new Set(speech.flat().flatMap((token) => (isMark(token) ? [] : token.text.replace('’', "'"))));
  const forms = [...said].flatMap((word) => {
    if (isCapitalised(word)) return word.endsWith("'s") ? word.slice(0, -2) : `${word}'s`;
    if ((lexicon.facts(word)?.rarity ?? Infinity) < LEAST_RARITY) return [];
    return inflections(word).filter((form) => lexicon.usualForm(form) === form);
  });
  return new Set([...FUNCTION_WORDS, ...PLAIN_WORDS, ...said, ...forms].filter(isPublishable));
}

export function buildVocabulary(words: Iterable<string>, tokeniser: Tokeniser): Vocabulary {
  const places = new Map(
    [END, ...MARKS.map((mark) => tokeniser.idOf(mark)!)].map((id, place) => [id, place]),
  );
  const root: Branch = { next: new Map() };
  for (const word of words) {
    let branch = root;
    for (const id of tokeniser.tokenise(` ${word}`)) {
      if (!places.has(id)) places.set(id, places.size);
      const place = places.get(id)!;
      if (!branch.next.has(place)) branch.next.set(place, { next: new Map() });
      branch = branch.next.get(place)!;
    }
    if (branch !== root) branch.word ??= word;
  }
  return { ids: [...places.keys()], root };
}
