import { GAP } from './query.ts';

/** What the index puts around each match. */
export const [OPEN, CLOSE] = ['\u0001', '\u0002'];
const MARKED = new RegExp(`${OPEN}([^${CLOSE}]*)${CLOSE}`, 'g');

/** Characters of a long sentence to show before its first match, and in all. */
const [LEAD, LENGTH] = [50, 200];

/** The distinct matches in marked text. */
export function matchesIn(marked: string): string[] {
  const matches = [...marked.matchAll(MARKED)].map(([, match]) => unmarked(match!).replaceAll('\n', ' '));
  return [...new Map(matches.map((match) => [match.toLowerCase(), match])).values()];
}

export function unmarked(marked: string): string {
  return marked.replace(new RegExp(`[${OPEN}${CLOSE}${GAP}]`, 'g'), '');
}

/** The first line of marked speech with the most distinct matches, cut down around them. */
export function bestExcerpt(speech: string): { index: number; text: string } | undefined {
  // A phrase may run on into the next sentence.
  const sentences = speech
    .replace(MARKED, (match) => match.replaceAll('\n', `${CLOSE}\n${OPEN}`))
    .split('\n');
  // Forms of one word, which begin alike, count once.
  const stemOf = (match: string): string => match.toLowerCase().slice(0, 4);
  const counts = sentences.map((sentence) => new Set(matchesIn(sentence).map(stemOf)).size);
  const most = counts.reduce((a, b) => Math.max(a, b), 0);
  if (most === 0) return undefined;
  const index = counts.indexOf(most);
  const marked = sentences[index]!;
  const characters = [...unmarked(marked)];
  if (characters.length <= LENGTH) return { index, text: characters.join('') };
  const first = Math.max(0, [...unmarked(marked.slice(0, marked.indexOf(OPEN)))].length - LEAD);
  let text = characters.slice(first, first + LENGTH).join('');
  if (first > 0) text = `…${text.replace(/^\S{0,20} /, '')}`;
  if (first + LENGTH < characters.length) text = `${text.replace(/ \S{0,20}$/, '')}…`;
  return { index, text };
}
