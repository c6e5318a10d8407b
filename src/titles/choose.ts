import { best } from './counts.ts';

/** A title that a chapter could have. */
export interface Draft {
  text: string;
  /** Of the words that say what it is about. */
  stems: string[];
  score: number;
}

const ALTERNATIVES = 3;

/** Titles that differ only in order, articles or endings are the same title. */
function identity({ stems }: Draft): string {
  return stems.toSorted().join(' ');
}

/** An alternative is worth offering when at most half of the two titles' words are in both. */
function differs(one: Draft, other: Draft): boolean {
  const stems = [...one.stems, ...other.stems];
  const distinct = new Set(stems).size;
  return stems.length - distinct <= distinct / 2;
}

/** For each chapter its title and then its alternatives, or nothing. No two chapters get the same title. */
export function chooseTitles(drafts: readonly Draft[][]): string[][] {
  const entries = drafts.flatMap((own, chapter) => own.map((draft) => ({ draft, chapter })));
  const ranked = best(entries, entries.length, ({ draft }) => draft.score);

  const chosen = drafts.map((): Draft[] => []);
  const taken = new Set<string>();
  for (const { draft, chapter } of ranked) {
    if (chosen[chapter]!.length > 0 || taken.has(identity(draft))) continue;
    chosen[chapter]!.push(draft);
    taken.add(identity(draft));
  }
  for (const { draft, chapter } of ranked) {
    const titles = chosen[chapter]!;
    if (titles.length > ALTERNATIVES || taken.has(identity(draft))) continue;
    if (titles.every((title) => differs(draft, title))) titles.push(draft);
  }
  return chosen.map((titles) => titles.map(({ text }) => text));
}
