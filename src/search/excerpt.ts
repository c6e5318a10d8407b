// Reading text in which the index has marked a query's matches.
import { sum } from '../core/statistics.ts';
import { GAP } from './query.ts';

/** What the index puts around each match. */
export const [OPEN, CLOSE] = ['\u0001', '\u0002'];
const MARKED = new RegExp(`${OPEN}([^${CLOSE}]*)${CLOSE}`, 'g');

/** Characters of a long sentence to show before its first match, and in all. */
const [LEAD, LENGTH] = [50, 200];

/** A word of a query. */
export interface Term {
  word: string;
  /** Its inverse frequency among the archive's chapters. */
  rarity: number;
}

/** The distinct matches in marked text. */
export function matchesIn(marked: string): string[] {
  const matches = [...marked.matchAll(MARKED)].map(([, match]) => unmarked(match!).replaceAll('\n', ' '));
  return [...new Map(matches.map((match) => [match.toLowerCase(), match])).values()];
}

export function unmarked(marked: string): string {
  return marked.replace(new RegExp(`[${OPEN}${CLOSE}${GAP}]`, 'g'), '');
}

const folded = (text: string): string => text.toLowerCase().normalize('NFD').replace(/\p{M}/gu, '');

function sharedLetters(left: string, right: string): number {
  let count = 0;
  while (count < left.length && left[count] === right[count]) count++;
  return count;
}

/** The term of each matched word. The index doesn't say which it was, but the forms of a word begin alike. */
export function termsIn(marked: string, terms: readonly Term[]): Term[] {
  const words = [...marked.matchAll(MARKED)].flatMap(([, match]) => folded(unmarked(match!)).split(/\s+/));
  const spellings = terms.map(({ word }) => folded(word));
  return words.flatMap((word) => {
    const shared = spellings.map((spelling) => sharedLetters(word, spelling));
    const most = Math.max(...shared);
    return most > 0 ? terms[shared.indexOf(most)]! : [];
  });
}

/** The first line of marked speech with the rarest terms in it. */
export function bestLine(
  speech: string,
  terms: readonly Term[],
): { index: number; line: string; terms: Term[] } | undefined {
  // A phrase may run on into the next sentence.
  const lines = speech.replace(MARKED, (match) => match.replaceAll('\n', `${CLOSE}\n${OPEN}`)).split('\n');
  const matched = lines.flatMap((line, index) =>
    line.includes(OPEN) ? { index, line, terms: [...new Set(termsIn(line, terms))] } : [],
  );
  const weights = matched.map((line) => sum(line.terms.map(({ rarity }) => rarity)));
  return matched[weights.indexOf(Math.max(...weights))];
}

/** A marked line without its marks, cut down around its first match. */
export function excerptOf(marked: string): string {
  const characters = [...unmarked(marked)];
  if (characters.length <= LENGTH) return characters.join('');
  const first = Math.max(0, [...unmarked(marked.slice(0, marked.indexOf(OPEN)))].length - LEAD);
  let text = characters.slice(first, first + LENGTH).join('');
  if (first > 0) text = `…${text.replace(/^\S{0,20} /, '')}`;
  if (first + LENGTH < characters.length) text = `${text.replace(/ \S{0,20}$/, '')}…`;
  return text;
}
