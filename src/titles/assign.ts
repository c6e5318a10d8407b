// Gives each chapter one of its drafts, so that no two of an episode's titles are alike.
import { best } from './counts.ts';
import type { Draft } from './titler.ts';

/** What titles are compared by. */
export interface Gist {
  /** Of the words that say what it is about. */
  stems: string[];
  /** Its first two words, in lower case. */
  opening: string;
}

const ALTERNATIVES = 3;
/** What a draft's merit loses for each other title that opens as it does, and for having all the words of one. */
const COST = { opening: 0.15, likeness: 0.4 };

/** A false title costs as much as a good one earns, and a weak one is worth nothing. */
export function merit({ publishable, untrue }: Draft): number {
  return publishable - untrue;
}

/** The share of two titles' words that are in both. Order, articles and endings don't count. */
function likeness(one: Gist, other: Gist): number {
  const distinct = new Set([...one.stems, ...other.stems]).size;
  return distinct === 0 ? 1 : (one.stems.length + other.stems.length - distinct) / distinct;
}

/** Each chapter's title and then its alternatives, or nothing. `taken` are the titles that chapters have already. */
export function assignTitles<Compared extends Draft & Gist>(
  drafts: readonly Compared[][],
  taken: readonly Gist[] = [],
): Compared[][] {
  const titles = [...taken];
  const worth = (draft: Compared): number => {
    const closest = Math.max(0, ...titles.map((title) => likeness(draft, title)));
    const echoes = titles.filter(({ opening }) => opening === draft.opening).length;
    return closest === 1 ? -Infinity : merit(draft) - COST.opening * echoes - COST.likeness * closest ** 2;
  };

  const chosen = drafts.map((): Compared[] => []);
  // The chapter with the best title chooses first.
  for (const chapter of best([...drafts.keys()], drafts.length, (index) =>
    Math.max(-1, ...drafts[index]!.map(merit)),
  )) {
    chosen[chapter] = best(drafts[chapter]!, 1, worth).filter((draft) => worth(draft) > -Infinity);
    titles.push(...chosen[chapter]);
  }
  return chosen.map((own, chapter) => {
    for (const draft of best(drafts[chapter]!, Infinity, merit)) {
      const isNew = worth(draft) > -Infinity && own.every((other) => likeness(draft, other) < 0.7);
      if (isNew && own.length <= ALTERNATIVES) own.push(draft);
    }
    return own;
  });
}
