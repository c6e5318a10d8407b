// Holds the generator to what a chapter says, and leans it towards the words that makers would choose.
import type { Keywords } from '../keywords.ts';
import { englishStem, type Lexicon } from '../lexicon.ts';
import type { Steering } from '../request.ts';
import { isCapitalised, isMark } from '../tokens.ts';
import type { Speech } from './prompt.ts';
import { FUNCTION_WORDS, inflections, isPublishable, PLAIN_WORDS } from './words.ts';

/** For any word, since the likeliest titles are too short, and for a word that is sure to be in the makers' title. */
const BONUS = { word: 0.2, keyword: 3 };
/** For a compound that the chapter never says. It is often a jumble, or with a possessive a new claim. */
const UNSAID = { pair: -4, triple: -2.5 };
const WRONG_ARTICLE = /^(?:[Aa] (?!one|eu)[aeio]|[Aa]n [b-df-gj-np-tv-z])/;

/** A word this common is too short or too vague to have forms that mean the same. */
const LEAST_RARITY = 0.7;

/** The chapter's words with their other forms, and the closed lists. So no title can bring in a name or a number. */
function allowedWords(speech: Speech, lexicon: Lexicon): Set<string> {
  const said = new Set(speech.flat().flatMap((token) => (isMark(token) ? [] : token.text.replace('’', "'"))));
  const forms = [...said].flatMap((word) => {
    if (isCapitalised(word)) return word.endsWith("'s") ? word.slice(0, -2) : `${word}'s`;
    if (lexicon.rarity(word) < LEAST_RARITY) return [];
    return inflections(word).filter((form) => lexicon.usualForm(form) === form);
  });
  return new Set([...FUNCTION_WORDS, ...PLAIN_WORDS, ...said, ...forms].filter(isPublishable));
}

function stemOf(word: string): string {
  return englishStem(word.toLowerCase());
}

export function steer(speech: Speech, keywords: Keywords, lexicon: Lexicon): Steering {
  const stems = speech.flat().map(({ key }) => englishStem(key));
  const said = new Set(
    stems.flatMap((stem, at) => [`${stems[at - 1]} ${stem}`, `${stems[at - 2]} ${stems[at - 1]} ${stem}`]),
  );
  const endsUnsaid = (words: readonly string[], length: number): boolean => {
    const run = words.slice(-length);
    const isCompound = run.length === length && !run.some((word) => FUNCTION_WORDS.has(word));
    return isCompound && !said.has(run.map(stemOf).join(' '));
  };
  const bonusOf = (word: string): number => BONUS.word + BONUS.keyword * (keywords.get(stemOf(word)) ?? 0);
  return {
    words: new Map([...allowedWords(speech, lexicon)].map((word) => [word, bonusOf(word)])),
    joint(words) {
      const pair = words.slice(-2);
      const isNew = endsUnsaid(words, 2);
      // One person's first name and another's last would be a new name.
      if ((isNew && pair.every(isCapitalised)) || WRONG_ARTICLE.test(pair.join(' '))) return -Infinity;
      return (isNew ? UNSAID.pair : 0) + (endsUnsaid(words, 3) ? UNSAID.triple : 0);
    },
  };
}
