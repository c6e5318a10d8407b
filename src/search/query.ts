/** Scripts that put no space between words. Each character is indexed as a word, and a word is sought as a phrase. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]\p{M}*/gu;
/** The tokeniser takes it for a space, and no reader sees it. */
export const GAP = '\u200b';

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });

/** `text` as the index holds it: one line, with no control character, which is left free to mark matches. */
export function indexable(text: string): string {
  return text
    .normalize()
    .replace(/\p{Cc}+/gu, ' ')
    .replace(UNSPACED, `${GAP}$&${GAP}`);
}

export interface Query {
  /** Any of these may match. */
  words: string[];
  /** What stood in quotes. All of these must match. */
  phrases: string[];
}

function wordsIn(text: string): string[] {
  return [...segmenter.segment(text)].flatMap(({ segment, isWordLike }) => (isWordLike ? segment : []));
}

/** An FTS5 string, in which nothing that a user types is syntax. */
export const literal = (text: string): string => `"${indexable(text).replaceAll('"', '""')}"`;

export function parseQuery(text: string): Query {
  const quoted = [...text.matchAll(/["“„]([^"“”„]+)["“”]/g)].map(([, phrase]) => phrase!);
  // Stemming leaves the s of a possessive as a word of its own.
  const words = wordsIn(text.toLowerCase()).map((word) => word.replace(/['’]s$/, ''));
  return {
    words: [...new Set(words)],
    phrases: quoted.filter((phrase) => wordsIn(phrase).length > 0),
  };
}
