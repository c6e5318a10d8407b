import { splitWords } from '../transcripts/scripts.ts';

/** Parts of speech. Each is one character, so that a grammar is a regular expression over a line's tags. */
export const Tag = {
  noun: 'N',
  /** A noun that continues a compound, in languages where neighbouring nouns may be unrelated. */
  compound: 'M',
  /** A noun in a case that can't open a title, such as a German dative plural. */
  inflected: 'L',
  adjective: 'A',
  /** An adjective in a case that can't open a title. */
  inflectedAdjective: 'H',
  verb: 'V',
  definite: 'T',
  indefinite: 'D',
  /** An article in a case that can't open a title. */
  inflectedArticle: 'K',
  /** `your`, `our` */
  possessive: 'Y',
  of: 'O',
  /** A preposition that ties two nouns into one topic. */
  link: 'I',
  /** Any other preposition. */
  preposition: 'E',
  and: 'J',
  /** A word that a phrase reads better without, such as Chinese 这个. */
  filler: 'F',
  /** A noun that names no topic, such as `thing`, or that nobody would publish. */
  vagueNoun: 'Z',
  other: '_',
  pause: ',',
  stop: '.',
  asks: '?',
} as const;

export type Tag = (typeof Tag)[keyof typeof Tag];

/** A word without its punctuation, or a punctuation mark. */
export interface Token {
  text: string;
  /** The text in lower case, with straight apostrophes. */
  key: string;
  tag: Tag;
  /** No space comes before it. */
  joined: boolean;
  /** The hints spell it so. */
  hinted?: boolean;
  /** The recogniser may have misheard it. */
  doubtful?: boolean;
}

const CONTENT = new Set<string>('NMLAHV');
const HESITATION = /^(?:u+[hm]+|erm?m|h+m+|mhm|ä+h+m*|ö+hm*)$/;
/** Leading marks, the word, and trailing marks. `U.S.`, `C++` and `50%` keep their last characters. */
const PARTS =
  /^([^\p{L}\p{N}$€£]*)((?:\p{L}\.){2,}$|(?:\p{L}\.){2,}(?=\P{L}*$)|.*[\p{L}\p{M}\p{N}][+#%]*)?(.*)$/su;
const ABBREVIATION = /^(?:mr|mrs|ms|dr|prof|st|mt|jr|sr|sen|gov|vs)$|^[B-HJ-WYZ]$/i;
/** Dashes, ellipses, and the speakers' labels that recognisers copy from subtitles. */
const BREAK = /--+|[—…]|\.{3}|(?:\b[A-Z]{2,20} )?\b[A-Z]{4,20}:/g;
const LONGEST_WORD = 40;

export function isContent({ tag }: Token): boolean {
  return CONTENT.has(tag);
}

export function isMark({ tag }: Token): boolean {
  return tag === Tag.pause || tag === Tag.stop || tag === Tag.asks;
}

export function isCapitalised(text: string): boolean {
  return /^\p{Lu}/u.test(text);
}

export function capitalise(text: string): string {
  return text.replace(/^\p{Ll}(?!\p{Lu})/u, (letter) => letter.toUpperCase());
}

export function wordToken(text: string, joined = false): Token {
  return { text, key: text.toLowerCase().replaceAll('’', "'"), tag: Tag.other, joined };
}

function markToken(marks: string): Token {
  const tag = /[?？؟]/.test(marks) ? Tag.asks : /^[.!。！]+$/.test(marks) ? Tag.stop : Tag.pause;
  return { text: tag, key: tag, tag, joined: true };
}

/** Splits a sentence into words and marks, without hesitations and stammers. */
export function tokenise(sentence: string): Token[] {
  const tokens: Token[] = [];
  for (const { text, joined } of splitWords(sentence.replace(BREAK, ' , '))) {
    if (text.length > LONGEST_WORD) {
      tokens.push(markToken(','));
      continue;
    }
    const [, before = '', word = '', after = ''] = /^\w+$/.test(text) ? ['', '', text] : PARTS.exec(text)!;
    if (before && tokens.length > 0) tokens.push(markToken(before));
    const keepsDot = after === '.' && ABBREVIATION.test(word) && !sentence.endsWith(text);
    const token = wordToken(keepsDot ? `${word}.` : word, joined);
    if (word && !HESITATION.test(token.key) && token.key !== tokens.at(-1)?.key) tokens.push(token);
    if (after && !keepsDot) tokens.push(markToken(after));
  }
  return tokens;
}

export function textOf(tokens: readonly Token[]): string {
  return tokens.map(({ text, joined }, index) => (index === 0 || joined ? text : ` ${text}`)).join('');
}

/** Maps each of the space-separated words to its tag. */
export function wordClasses(lists: Partial<Record<keyof typeof Tag, string>>): Map<string, Tag> {
  return new Map(
    Object.entries(lists).flatMap(([name, words]) =>
      (words.match(/\S+/g) ?? []).map((word) => [word, Tag[name as keyof typeof Tag]] as const),
    ),
  );
}
