// What no title may be, whoever drafted it.
import { englishStem } from './lexicon.ts';
import type { Passage } from './passages.ts';
import { isCapitalised, isMark, type Token, tokenise } from './tokens.ts';

export const TITLE_WORDS = { fewest: 2, most: 9 };

const list = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** They need a context which a title lacks. */
const FILLERS = list(`
  yeah yep yup nope okay oh ah wow hey hi hello bye mm-hmm uh-huh huh blah alright anyway gonna wanna gotta kinda
  sorta stuff basically literally actually guy guys dude bro cuz whatever i i'm i've i'll i'd he she him he's she's
  they're that's etc cetera`);

/** Swear words, slurs and insults. */
const OBSCENE =
  /fuck|shit|bitch|cunt|asshole|nigg[ae]|faggot|^(?:ass(?:es)?|dicks|cocks?|puss(?:y|ies)|tits|fags?|retard(?:s|ed)?|whores?|sluts?|crap(?:py)?|(?:god)?damn(?:ed)?|piss\w*|wank\w*|bastards?|idiot(?:s|ic)?|moron(?:s|ic)?|stupid|dumb(?:ass)?|sucks)$/;

/** Web addresses, and words that were broken off or bleeped. */
const SCRAP = /[*@]|\.(?:com|org|net)\b|-$/;

/** As someone's, these pass a speaker's judgement off as fact: "The mayor's lie about taxes". */
const ACCUSATION =
  /(?:['’]s|s['’]) (?:[\p{L}-]+ )?(?:lies?|lying|fraud|scams?|hoax|hypocrisy|corruption|crimes?|racism|antisemitism|incompetence|betrayal|cover-up|failures?)\b/iu;

/** The verbs that make a claim or a question of any phrase that no question word opens. */
const AUXILIARY =
  /^(?:is|are|was|were|has|have|had|do|does|did|can|cannot|could|should|will|would|must|might|it's|\w+n't|\w+'re)$/;
const OPENS_CLAUSE = list('how why what when where who whether which that to');

export function isObscene({ key }: Token): boolean {
  return OBSCENE.test(key);
}

export function isPublishable(word: Token): boolean {
  // The numeral in "World War I" is no pronoun.
  const isFiller = FILLERS.has(word.key) && word.text !== 'I';
  return !isFiller && !isObscene(word) && !SCRAP.test(word.text) && !word.doubtful;
}

function isSentence(title: string, words: readonly Token[], language: string): boolean {
  if (/[?!？！。]$|\p{Ll}{3}\.$/u.test(title)) return true;
  if (language !== 'en') return false;
  const verb = words.findIndex(({ key, text }, index) => AUXILIARY.test(index === 0 ? key : text));
  if (verb < 0 || words[verb - 1]?.key === 'free') return false;
  // "Why is the sky blue" asks, where "Why the sky is blue" explains.
  const asks = verb === 1 && /^(?:how|why|when|where)$/.test(words[0]!.key);
  return asks || !words.slice(0, verb).some(({ key }) => OPENS_CLAUSE.has(key));
}

/** A title's first word has a capital anyway, so the chapter shows whether it is part of a name. */
function isNameAlone(words: readonly Token[], said: ReadonlySet<string>): boolean {
  return words.every(({ text }) => isCapitalised(text)) && said.has(words[0]!.text);
}

/**
 * Makes a test of whether a chapter's title names a subject: it is no claim, question, accusation or bare name,
 * and has no word to be ashamed of.
 */
export function styleCheck({ lines }: Passage, language: string): (title: string) => boolean {
  const tokens = lines.flatMap((line) => line.tokens);
  const said = new Set(tokens.map(({ text }) => text));
  const doubted = new Set(tokens.filter(({ doubtful }) => doubtful).map(({ key }) => englishStem(key)));
  return (title) => {
    const words = tokenise(title).filter((token) => !isMark(token));
    return (
      words.length >= TITLE_WORDS.fewest &&
      words.length <= TITLE_WORDS.most &&
      words.every((word) => isPublishable(word) && !doubted.has(englishStem(word.key))) &&
      !isSentence(title, words, language) &&
      !(language === 'en' && ACCUSATION.test(title)) &&
      // German nouns all have capitals.
      (language === 'de' || !isNameAlone(words, said))
    );
  };
}
