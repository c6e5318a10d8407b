import { createRequire } from 'node:module';
import { pairKey } from '../casing.ts';
import { Counts } from '../counts.ts';
import type { Lexicon } from '../lexicon.ts';
import { isCapitalised, isContent, isMark, Tag, type Token, wordClasses } from '../tokens.ts';
import type { Language } from './language.ts';

// `import` would scan the model's megabytes for export names first.
const require = createRequire(import.meta.url);
const winkNlp: typeof import('wink-nlp').default = require('wink-nlp');
const tagger = winkNlp(require('wink-eng-lite-web-model'), ['pos']);

/** Words whose tag is fixed. The tagger learned from writing, and misreads much of speech. */
const CLASSES = wordClasses({
  definite: 'the',
  indefinite: 'a an',
  possessive: 'your',
  determiner: 'this that these those my our his her its their every each any some no',
  of: 'of',
  link: 'in on for with against about behind versus vs vs. without',
  to: 'to',
  and: 'and',
  how: 'how why',
  question: 'what who when where which',
  adverb: 'so but now then just also maybe actually really',
  person: 'you we',
  copula: "is are was were what's who's",
  vagueNoun: `thing things stuff lot lots kind kinds sort sorts type types bit bits way ways guy guys dude dudes
    bro man folks everybody everyone anybody anyone somebody someone nobody something anything everything
    nothing today tonight tomorrow yesterday time times day days week weeks month months year years minute
    minutes second seconds hour hours moment ago couple bunch ton tons dozen dozens hundreds thousands millions
    billions percent fact course example sense point part parts side one ones question questions answer thanks
    morning afternoon evening night weekend monday tuesday wednesday thursday friday saturday sunday episode
    terms amount amounts number numbers level moments touch half rest matter instance regard regards respect addition front top bottom middle cetera etc
    com comm dot slash quote unquote sir gosh
    fuck fucks fucker fuckers motherfucker motherfuckers shit bullshit ass asses asshole assholes bitch bitches
    cunt pussy dicks cock tits nigga niggas nigger faggot retard retards whore slut hell crap`,
  vagueModifier: `other others another same whole entire certain little few many much more most less least last
    next own such different good great better nice cool interesting amazing awesome incredible crazy huge
    particular specific actual various several only very sure able enough total previous earlier later
    multiple single pretty super weird fun funny wonderful fantastic fascinating important big bigger
    fucking fucked fuckin shitty damn goddamn retarded freaking`,
  other: `be been i i'm i've i'll i'd me gonna wanna gotta kinda sorta yeah yep yup yes nope okay ok oh ah wow hey
    hi hello bye like well mm-hmm uh-huh huh blah um alright anyway please thank welcome sorry yo y'all cause cuz
    whatever it they them he him she there here because if or not`,
});

/** Prepositions that follow any noun by chance. */
export const LOOSE_LINKS = new Set(['of', 'in', 'on', 'for', 'with', 'about']);

/** As verbs, these say too little to carry a title. */
const LIGHT_VERBS = new Set(
  `go goes going went gone do does doing did done have has having had say says saying said talk talks talking
  talked think thinks thinking thought know knows knowing knew mean means meant look looks looking looked try
  tries trying tried come comes coming came see sees seeing saw seen want wants wanting wanted tell tells
  telling told speak speaking spoke listen listening hear hearing heard ask asks asking asked mention mentioned
  including regarding according depending following seem seems seemed feel feels felt guess let call called
  calling bringing thanking taking put puts putting give gives giving gave get gets got meaning joining wondering happening being`.split(
    /\s+/,
  ),
);

const OPEN_CLASSES: Record<string, Tag> = {
  NOUN: Tag.noun,
  PROPN: Tag.noun,
  ADJ: Tag.adjective,
  VERB: Tag.verb,
  AUX: Tag.auxiliary,
  ADP: Tag.preposition,
  ADV: Tag.adverb,
  NUM: Tag.vagueModifier,
};

/** A capital doesn't make these a name: it opens a sentence that lost its full stop. */
const FUNCTION_WORD = /^(?:ADP|ADV|AUX|CCONJ|SCONJ|DET|INTJ|PART|PRON)$/;
/** Adjectives that the tagger takes for names. */
const NATIONALITY =
  /^(?:american|israeli|palestinian|iranian|russian|ukrainian|chinese|european|republican)$/;

/** The tagger's parts of speech for each token, of which it splits some further. */
function partsOfSpeech(line: readonly Token[]): string[][] {
  const pieces = tagger.readDoc(line.map(({ text }) => text).join(' ')).tokens();
  const spaces = pieces.out(tagger.its.precedingSpaces);
  const parts: string[][] = [];
  pieces.out(tagger.its.pos).forEach((part, index) => {
    if (index === 0 || spaces[index]) parts.push([part]);
    else parts.at(-1)!.push(part);
  });
  return parts;
}

function tagOf(token: Token, parts: string[], previous?: Token, next?: Token): Tag {
  const { key, text } = token;
  const isName = /\p{Lu}/u.test(text) || (token.hinted && !CLASSES.has(key));
  const fixed = CLASSES.get(key);
  if (fixed) {
    // `New York Times`, `Middle East`
    const inName = isName && fixed === Tag.vagueNoun && (previous?.tag === Tag.name || key === 'middle');
    return inName || /^(?:IT|WHO)$/.test(text) ? Tag.name : fixed;
  }
  if (/^[$€£]?[\d.,]+%?$/.test(key)) {
    if (/^(?:19|20)\d\d$/.test(key) && previous?.tag !== Tag.name) return Tag.adjective;
    return previous?.tag === Tag.name && /^[\d.]{1,4}$/.test(key) ? Tag.name : Tag.vagueModifier;
  }
  if (/^[\w-]+\.(?:com|org|net|io)\b|\.com$/.test(key)) return Tag.vagueNoun;
  if (key.endsWith("'s")) {
    const owns =
      parts[1] === 'PART' && OPEN_CLASSES[parts[0]!] === Tag.noun && !CLASSES.has(key.slice(0, -2));
    return owns ? Tag.owner : Tag.other;
  }
  if (/'(?:t|re|ve|ll|d|m)$|[/*@]|-$/.test(key) || (key.length === 1 && !isName)) return Tag.other;

  const tag = OPEN_CLASSES[parts.at(-1)!] ?? Tag.other;
  if (isName && (token.hinted || /^[A-Z]{2}/.test(text) || !FUNCTION_WORD.test(parts[0]!))) {
    if (tag === Tag.adjective || NATIONALITY.test(key))
      return (next && isCapitalised(next.text)) || previous?.tag === Tag.name ? Tag.name : Tag.adjective;
    return Tag.name;
  }
  if (key === 'world' && previous?.tag === Tag.definite) return Tag.vagueNoun;
  if (key === 'right' && previous?.tag !== Tag.adjective) return Tag.other;
  if (key.includes('-'))
    return tag === Tag.noun && !/-(?:term|time|level|scale|old)$/.test(key) ? tag : Tag.adjective;
  if (tag === Tag.verb) {
    if (LIGHT_VERBS.has(key)) return /^(?:do|does|did)$/.test(key) ? Tag.auxiliary : Tag.other;
    return key.endsWith('ing') && key.length > 5 ? Tag.gerund : Tag.verb;
  }
  if (tag === Tag.noun && key.endsWith('ing') && LIGHT_VERBS.has(key) && key !== 'hearing') return Tag.other;
  return tag;
}

function tagLine(line: readonly Token[]): void {
  const parts = partsOfSpeech(line);
  if (parts.length !== line.length) return;
  line.forEach((token, index) => {
    if (isMark(token)) return;
    token.tag = tagOf(token, parts[index]!, line[index - 1], line[index + 1]);
    if (!isContent(token) && !token.hinted) token.text = token.key;
  });
}

function stem(key: string): string {
  return key
    .replace(/'s$/, '')
    .replace(/(?<=..)ies$/, 'y')
    .replace(/(?<=..[^su])s$/, '');
}

/**
 * The tagger's commonest slip is a verb taken for a noun: "Stripe cares", "they just use propaganda". A word
 * that is often a verb stays a noun after an article, or in a compound that the episode says again.
 */
function dropMissedVerbs(lines: readonly Token[][], lexicon: Lexicon): void {
  const doubtful = lines.flatMap((line) =>
    line.flatMap((token, index) => {
      const [before, after] = [line[index - 1], line[index + 1]];
      if (token.tag !== Tag.noun || (before && 'TDdYASQ'.includes(before.tag))) return [];
      const verbRate = lexicon.facts(stem(token.key))?.verbRate ?? 0;
      const inCompound = (other?: Token): other is Token =>
        other?.tag === Tag.noun || other?.tag === Tag.name;
      if (inCompound(before)) return verbRate > 0.25 ? { token, compound: pairKey(before, token) } : [];
      if (inCompound(after))
        return verbRate > 0.4 || token.key.endsWith('ing') ? { token, compound: pairKey(token, after) } : [];
      return verbRate > 0.7 ? { token, compound: '' } : [];
    }),
  );
  const compounds = Counts.of(doubtful.map(({ compound }) => compound));
  for (const { token, compound } of doubtful)
    if (!compound || compounds.count(compound) < 2) token.tag = Tag.vagueNoun;
}

/** In "they sell chips in bulk" the preposition belongs to the verb. It links only a noun that takes it, or a name. */
function dropLooseLinks(line: readonly Token[], lexicon: Lexicon): void {
  line.forEach((token, index) => {
    const noun = line[index - 1];
    if (!LOOSE_LINKS.has(token.key) || !noun || !'NP'.includes(noun.tag)) return;
    const ofName = token.key === 'of' && noun.tag === Tag.name;
    const toName = /^(?:of|in)$/.test(token.key) && line[index + 1]?.tag === Tag.name;
    if (!ofName && !toName && !lexicon.takes(stem(noun.key), token.key)) token.tag = Tag.preposition;
  });
}

/** Adjectives and nouns up to a head noun. A name after a noun starts another phrase: `the day | Trump won`. */
const NOUNS = '(?:P*S)?A{0,2}(?:P*N+|P+)';
/** The nouns start here, and are not the tail of a compound. */
const OPENS = '(?<!P|[NZ](?!P))';
/** The nouns end here, and need nothing after them. */
const CLOSES = '(?![NPSZO])';
const OBJECT = `[TDY]?${NOUNS}`;
const CLAUSE_ENDS = '(?=[,.?]|$)';

export const english: Language = {
  tag(lines, lexicon) {
    for (const line of lines) tagLine(line);
    if (!lexicon) return;
    dropMissedVerbs(lines, lexicon);
    for (const line of lines) dropLooseLinks(line, lexicon);
  },
  stem,
  needsArticle: ({ key, tag }) => tag === Tag.noun && !/[^su]s$|^(?:people|children|women|men)$/.test(key),
  grammar: [
    // "the budget plan", "Gaza" from "Gaza ceasefire"
    ['noun', `(?:[TD]|${OPENS})${NOUNS}${CLOSES}`],
    ['noun', '(?<![PA])P+(?=[NZ])'],
    // "the future of warfare", "the cost of treating hearing loss", "tariffs on Chinese cars"; not "charge of" from "in charge of"
    ['linked', `(?:[TD]|${OPENS}(?<!I(?=N[OI])))${NOUNS}(?:OG?|I)${OBJECT}${CLOSES}`],
    ['linked', `(?:T|${OPENS})${NOUNS}[OI]${OBJECT}J${NOUNS}${CLAUSE_ENDS}`],
    // "building a research lab", "moving to the cloud", "how to find mentors"
    ['action', `(?<![TDdYAQSG])G[IF]?${OBJECT}(?![NPSZOVAG])`],
    ['action', `(?<![TDdYAQSG])G${OBJECT}[OI]${OBJECT}${CLOSES}`],
    ['action', `hFV${OBJECT}(?![NPSZOVAGF])`],
    // "what is a vector database?", "how do you hire engineers?"
    ['question', '(?<=^|[,JR])(?:[Wh][NA]*[XB]|[XB](?=[TU]|P|A?N))(?=[^?]*[NP])[NPSAVGTDYOIEFJUXB]+(?=\\?)'],
    ['question', `h${OBJECT}X?V(?:${OBJECT})?${CLAUSE_ENDS}`],
  ],
};
