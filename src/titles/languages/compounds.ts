import { pairKey } from '../casing.ts';
import { Counts } from '../counts.ts';
import { Tag, type Token } from '../tokens.ts';

/**
 * Without a tagger, two nouns in a row may be a compound or a coincidence. This takes them for a compound
 * when the episode says them together again, or when `belongTogether` knows so. `openers` are the tags that may start one.
 */
export function markCompounds(
  lines: readonly Token[][],
  belongTogether: (first: Token, second: Token) => boolean,
  openers: string = Tag.noun,
): void {
  const pairs = lines.flatMap((line) =>
    line.slice(1).flatMap((second, index) => {
      const first = line[index]!;
      return openers.includes(first.tag) && second.tag === Tag.noun ? [[first, second] as const] : [];
    }),
  );
  const counts = Counts.of(pairs.map((pair) => pairKey(...pair)));
  for (const [first, second] of pairs) {
    if (counts.count(pairKey(first, second)) > 1 || belongTogether(first, second)) second.tag = Tag.compound;
  }
}
