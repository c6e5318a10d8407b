// The only words that a title can have without its chapter having said them, and those that it can never have.
const list = (words: string): string[] => words.trim().split(/\s+/);

/** They tie a title together, and can't end it. */
export const FUNCTION_WORDS = new Set(
  list(`
  the a an of in on for with to and or vs from at by as about into over under after before against between behind
  through without during beyond is are was were be has have does do can could should will would how why what who
  when where which what's your you we our his her their its my it's that this than but if not no`),
);

/** They say what kind of talk a chapter is, or how it treats its subject, and claim no fact. */
export const PLAIN_WORDS = list(`
  advice analysis approach background balancing basics benefits building career challenges changes choosing
  comparing concerns creating debate discussion effects experience explained explaining exploring finding future
  getting handling history impact implications importance influence insights introduction issues journey learning
  lessons life making managing meaning navigating news origins overview perspective plans potential problems
  process questions reaction reactions reflections relationship response risks role state story strategies
  strategy thoughts tips understanding update updates using views work working`);

/** Fillers, and words that need a context which a title lacks. */
const FILLERS = new Set(
  list(`
  like yeah yep yup yes nope okay ok oh ah wow hey hi hello bye well mm-hmm uh-huh huh blah alright anyway gonna
  wanna gotta kinda sorta stuff basically literally actually really just guy guys dude bro cause cuz whatever
  i i'm i've i'll i'd me he she him they them he's she's they're that's etc cetera keywords later text`),
);

/** Swear words, slurs and insults. */
const OBSCENE =
  /fuck|shit|bitch|cunt|asshole|nigg[ae]|faggot|^(?:ass(?:es)?|dicks|cocks?|puss(?:y|ies)|tits|fags?|retard(?:s|ed)?|whores?|sluts?|crap(?:py)?|(?:god)?damn(?:ed)?|piss\w*|wank\w*|bastards?|idiot(?:s|ic)?|moron(?:s|ic)?|stupid|dumb(?:ass)?|sucks)$/;

/** Web addresses, words that were broken off or bleeped, and stray letters. */
const SCRAP = /[/*@_]|\.(?:com|org|net)\b|-$|^[b-z]$/;

export function isPublishable(word: string): boolean {
  const key = word.toLowerCase();
  return !FILLERS.has(key) && !OBSCENE.test(key) && !SCRAP.test(word);
}

/** Each ending that a word may swap for another, after what is left of it. */
const ENDINGS = ['', 'e', 's', 'es', 'ed', 'ing'];

/** Other forms that an English word might have. Most are no words, and want checking against a lexicon. */
export function inflections(word: string): string[] {
  const root = word.replace(/(?<=...)(?:ing|ed|es|e|(?<!s)s)$/, '');
  const roots = new Set([
    root,
    root.replace(/(.)\1$/, '$1'),
    root.replace(/(?<=[^aeiou][aeiou])[bdgmnpt]$/, '$&$&'),
  ]);
  const regular = [...roots].flatMap((stem) => ENDINGS.map((ending) => stem + ending));
  return [...regular, word.replace(/y$/, 'ies'), word.replace(/ies$/, 'y')];
}
