import { roundToMillisecond } from '../../../src/core/time.ts';
import type { MarkedChapter } from '../../../src/server/schemas.ts';

/** How many colours the style sheet has for chapters. */
export const COLOURS = 8;

/** A chapter in the editor. */
export interface Entry extends MarkedChapter {
  /** Stays the same through edits. */
  id: number;
  colour: number;
  /** The title is a stand-in until Segue writes one for the chapter's present stretch. */
  untitled?: boolean;
}

/** Everything that undo restores. Edits return a new draft, or the same one when nothing changes. */
export interface Draft {
  /** In order, and never empty. */
  entries: readonly Entry[];
  /** Starts that a person turned down, which are not proposed again. */
  dismissed: readonly number[];
}

export function toDraft(chapters: readonly MarkedChapter[], duration: number): Draft {
  const entries = chapters.map(({ end, ...chapter }, id): Entry => {
    // An end is worth keeping only where it leaves a gap; any other follows the next start.
    const gap = end !== undefined && end < (chapters[id + 1]?.start ?? duration) - 0.001;
    return { ...chapter, ...(gap && { end }), id, colour: id % COLOURS };
  });
  return { entries, dismissed: [] };
}

export function toChapters({ entries }: Draft): MarkedChapter[] {
  return entries.map(({ id: _id, colour: _colour, untitled: _untitled, end, ...chapter }, index) => {
    const fits = end !== undefined && end > chapter.start && end < (entries[index + 1]?.start ?? Infinity);
    return fits ? { ...chapter, end } : chapter;
  });
}

/** Equal for two drafts that listeners would get as the same chapters. */
export function fingerprint(draft: Draft): string {
  return JSON.stringify(
    toChapters(draft).map(({ start, end, title, kind, url, image }) => [
      roundToMillisecond(start),
      end,
      title.trim(),
      kind,
      url,
      image,
    ]),
  );
}

export function indexOf({ entries }: Draft, id: number): number {
  return entries.findIndex((entry) => entry.id === id);
}

/** Where the chapter at `index` gives way to the next, or the episode ends. */
export function endOf({ entries }: Draft, index: number, duration: number): number {
  return entries[index + 1]?.start ?? duration;
}
