// BM25 only counts words. Two linear models put its best chapters in a better order: one by where the words fall,
// and then, for the best of those, one that also compares meanings.
import { fileURLToPath } from 'node:url';
import { sum } from '../core/statistics.ts';
import type { Meanings } from '../features/meanings.ts';
import { dot, row } from '../nn/tensor.ts';
import { bestLine, excerptOf, type Term, termsIn, unmarked } from './excerpt.ts';
import type { Found } from './search-index.ts';

export const SEARCH_MODEL_PATH = fileURLToPath(new URL('../../models/search.json', import.meta.url));

/** How many chapters each model weighs, unless more are asked for. */
export const WEIGHED = { byWords: 30, byMeaning: 12 };

/** The weights of each model's signs. */
export type SearchModel = Record<keyof typeof WEIGHED, number[]>;

/** A chapter, with the evidence that it is the one that was meant. */
export interface Contender {
  found: Found;
  /** The sentence that matches best, unless only the chapter's description does. */
  excerpt?: { start: number; text: string };
  signs: number[];
}

export function withSignsOfWords(found: Found, terms: readonly Term[]): Contender {
  const { start, title, about, opening, rest, times, bm25, inEpisode } = found;
  // A long query has more to match, but its words repeat each other's evidence.
  const scale = Math.sqrt(sum(terms.map(({ rarity }) => rarity)));
  const weightOf = (some: readonly Term[]): number =>
    sum([...new Set(some)].map(({ rarity }) => rarity)) / scale;
  const [described, inOpening, inRest] = [`${title} ${about}`, opening, rest].map((text) =>
    termsIn(text, terms),
  );
  const all = [...described!, ...inOpening!, ...inRest!];
  const best = bestLine(opening + rest, terms);
  const excerpt = best && { start: times[best.index]!, text: excerptOf(best.line) };
  const signs = [
    bm25 / scale,
    weightOf(all),
    (scale * new Set(all).size) / terms.length,
    sum(terms.map((term) => term.rarity * Math.log1p(all.filter((said) => said === term).length))) / scale,
    weightOf([...described!, ...inOpening!]),
    Math.max(weightOf(described!), weightOf(best?.terms ?? [])),
    weightOf(inEpisode),
    Math.log1p(Math.max(0, (excerpt?.start ?? start) - start)),
    Math.log1p(opening.length + rest.length),
    // An episode's opening names all its subjects.
    Number(start === 0),
  ];
  return { found, excerpt, signs };
}

/** Adds the cosine of the query with each chapter's title and best sentence. More text would take too long. */
export async function withSignsOfMeaning(
  contenders: readonly Contender[],
  query: string,
  embed: Meanings['embed'],
): Promise<Contender[]> {
  const passages = contenders.map(({ found, excerpt }) =>
    [unmarked(found.title), excerpt?.text ?? unmarked(found.about)].filter(Boolean).join('. '),
  );
  const vectors = await embed([query, ...passages]);
  return contenders.map((contender, index) => ({
    ...contender,
    signs: [...contender.signs, 5 * dot(row(vectors, 0), row(vectors, 1 + index))],
  }));
}

export const scoreOf = ({ signs }: Contender, weights: readonly number[]): number =>
  sum(signs.map((sign, index) => sign * weights[index]!));

export function bestOf(
  contenders: readonly Contender[],
  weights: readonly number[],
  count: number,
): Contender[] {
  return contenders
    .toSorted((left, right) => scoreOf(right, weights) - scoreOf(left, weights))
    .slice(0, count);
}
