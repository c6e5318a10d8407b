// Holds the generator to what a chapter says, and leans it towards the words that makers would choose.
import type { Keywords } from '../keywords.ts';
import { englishStem, type Lexicon } from '../lexicon.ts';
import type { Steering } from '../request.ts';
import { isCapitalised, isMark } from '../tokens.ts';
import type { Speech } from './prompt.ts';
import { FUNCTION_WORDS, inflections, isPublishable, PLAIN_WORDS } from './words.ts';

/** For any word, since the likeliest titles are too short, and for a word that is sure to be in the makers' title. */
const BONUS = { word: 0.3, keyword: 3.5 };
/** For two words in a row that the chapter never says so, and again for three: they are often a jumble. */
const UNSAID = -2.5;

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
  const isUnsaid = (words: readonly string[], length: number): boolean => {
    const run = words.slice(-length);
    const isTied = run.some(
      (word, place) => FUNCTION_WORDS.has(word) || (place < length - 1 && word.endsWith("'s")),
    );
    return run.length === length && !isTied && !said.has(run.map(stemOf).join(' '));
  };
  const bonusOf = (word: string): number => BONUS.word + BONUS.keyword * (keywords.get(stemOf(word)) ?? 0);
  return {
    words: new Map([...allowedWords(speech, lexicon)].map((word) => [word, bonusOf(word)])),
    joint(words) {
      // One person's first name and another's last would be a new name.
      if (isUnsaid(words, 2) && words.slice(-2).every(isCapitalised)) return -Infinity;
      return UNSAID * (Number(isUnsaid(words, 2)) + Number(isUnsaid(words, 3)));
    },
  };
}
