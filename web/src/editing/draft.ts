import type { MarkedChapter, Review } from '../../../src/server/editor/schemas.ts';

/** How many colours the style sheet has for chapters. */
export const COLOURS = 8;
/** A title that Segue is less sure of than this is one to check. */
const DOUBTFUL = 0.5;

/** A chapter in the editor. */
export interface Entry extends MarkedChapter {
  /** Stays the same through edits. */
  id: number;
  colour: number;
}

/** Everything that is saved, and that undo restores. Edits return a new draft, or the same one when nothing changes. */
export interface Draft {
  /** In order, and never empty. */
  entries: readonly Entry[];
  /** Hidden chapters. They are no topics, so the editor only carries them. */
  markers: readonly MarkedChapter[];
  /** Starts that a person turned down, which are not proposed again. */
  dismissed: readonly number[];
  reviewed: boolean;
  duration: number;
  /** What the edit that made this draft said of itself. */
  edit?: string;
}

/** A chapter that is also in `earlier`, moved or renamed or neither, keeps its id and its colour. */
export function toDraft(review: Review & { duration: number }, earlier: readonly Entry[] = []): Draft {
  const { chapters, dismissed, reviewed, duration } = review;
  const shown = chapters.filter(({ hidden }) => !hidden);
  const unclaimed = new Set(earlier);
  const claim = (field: 'start' | 'title', chapter: MarkedChapter): Entry | undefined => {
    const twin = [...unclaimed].find((entry) => entry[field] === chapter[field]);
    if (twin) unclaimed.delete(twin);
    return twin;
  };
  const twins = shown
    .map((chapter) => claim('start', chapter))
    .map((twin, index) => twin ?? claim('title', shown[index]!));
  const entries = shown.map((chapter, index): Entry => {
    const id = twins[index]?.id ?? freeId(earlier) + index;
    return { ...chapter, id, colour: twins[index]?.colour ?? id % COLOURS };
  });
  return { entries, markers: chapters.filter(({ hidden }) => hidden), dismissed, reviewed, duration };
}

export function toReview({ entries, markers, dismissed, reviewed, duration }: Draft): Review {
  const chapters = entries.map(({ id: _id, colour: _colour, ...chapter }) => chapter);
  return { chapters: [...chapters, ...markers], dismissed: [...dismissed], reviewed, duration };
}

export function freeId(entries: readonly Entry[]): number {
  return Math.max(-1, ...entries.map(({ id }) => id)) + 1;
}

export function indexOf({ entries }: Draft, id: number | undefined): number {
  return entries.findIndex((entry) => entry.id === id);
}

/** Where the chapter at `index` gives way to the next, or the episode ends. */
export function endOf({ entries, duration }: Draft, index: number): number {
  return entries[index + 1]?.start ?? duration;
}

export function isDoubtful({ titleConfidence = 1, named, pending }: Entry): boolean {
  return titleConfidence < DOUBTFUL && !named && !pending;
}
