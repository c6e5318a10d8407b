import type { MarkedChapter } from '../../../src/server/editor/schemas.ts';
import type { Title } from '../../../src/server/schemas.ts';
import { COLOURS, type Draft, type Entry, endOf, freeId, indexOf } from './draft.ts';

/** No edit makes a chapter shorter than this many seconds. */
export const SHORTEST = 5;

export function patch(draft: Draft, id: number, change: Partial<Entry>): Draft {
  return {
    ...draft,
    entries: draft.entries.map((entry) => (entry.id === id ? { ...entry, ...change } : entry)),
  };
}

/** Asks for a new title for a chapter whose stretch has changed, unless a person chose the old one. */
export function outdated(entry: Entry): Entry {
  return entry.named ? entry : { ...entry, pending: true };
}

export function canAdd({ entries, duration }: Draft, start: number): boolean {
  return start <= duration - SHORTEST && entries.every((entry) => Math.abs(entry.start - start) >= SHORTEST);
}

/** Splits the chapter that holds the new one's start. The new title is a stand-in. */
export function add(draft: Draft, chapter: MarkedChapter): Draft {
  const { start } = chapter;
  if (!canAdd(draft, start)) return draft;
  const before = draft.entries.filter((entry) => entry.start < start);
  const after = draft.entries.slice(before.length);
  const split = before.pop();
  const id = freeId(draft.entries);
  let colour = id % COLOURS;
  while (colour === split?.colour || colour === after[0]?.colour) colour = (colour + 1) % COLOURS;
  // Where the file states ends, both halves have one.
  const end = split?.end !== undefined && split.end > start ? split.end : undefined;
  if (split) before.push(outdated(end === undefined ? split : { ...split, end: start }));
  return { ...draft, entries: [...before, { ...chapter, end, id, colour, pending: true }, ...after] };
}

/** Whether a chapter may start at `start`: it can't crowd a neighbour, nor leave the episode's beginning. */
export function canMove(draft: Draft, id: number, start: number): boolean {
  const index = indexOf(draft, id);
  const from = draft.entries[index]?.start ?? 0;
  const earliest = index > 0 ? draft.entries[index - 1]!.start + SHORTEST : 0;
  return (
    from > 0 && (start < from ? start >= earliest : start > from && start <= endOf(draft, index) - SHORTEST)
  );
}

export function move(draft: Draft, id: number, start: number): Draft {
  if (!canMove(draft, id, start)) return draft;
  const index = indexOf(draft, id);
  const [previous, { start: from, end = 0 }] = [draft.entries[index - 1], draft.entries[index]!];
  const moved = patch(draft, id, {
    start,
    end: end > start ? end : undefined,
    checked: true,
    confidence: undefined,
  });
  const touches = previous?.end !== undefined && previous.end >= Math.min(from, start);
  return dismiss(touches ? patch(moved, previous.id, { end: start }) : moved, from);
}

/** Gives a chapter's time to the one before it. The first chapter's goes to the second. */
export function remove(draft: Draft, id: number): Draft {
  const index = indexOf(draft, id);
  if (draft.entries.length === 1) return draft;
  const { start, end } = draft.entries[index]!;
  const heir = draft.entries[index === 0 ? 1 : index - 1]!;
  const rest = { ...draft, entries: draft.entries.toSpliced(index, 1) };
  if (index === 0) return dismiss(patch(rest, heir.id, { start }), heir.start);
  return dismiss(patch(rest, heir.id, { end }), start);
}

/** Joins a chapter and the next. A person's title wins, else the first; the second fills in what the first lacks. */
export function mergeWithNext(draft: Draft, id: number): Draft {
  const [first, second] = draft.entries.slice(indexOf(draft, id));
  if (!first || !second) return draft;
  const merged = patch(remove(draft, second.id), id, {
    url: first.url ?? second.url,
    image: first.image ?? second.image,
    extra: first.extra || second.extra ? { ...second.extra, ...first.extra } : undefined,
  });
  return second.named && !first.named ? rename(merged, id, second.title) : merged;
}

/** An empty title is handed back to Segue. */
export function rename(draft: Draft, id: number, title: string): Draft {
  const named = title.trim() !== '';
  return patch(draft, id, { title, named, pending: !named, titleConfidence: undefined });
}

export function confirm(draft: Draft, id: number): Draft {
  return draft.entries[indexOf(draft, id)]!.checked ? draft : patch(draft, id, { checked: true });
}

export function dismiss(draft: Draft, start: number): Draft {
  return { ...draft, dismissed: [...draft.dismissed, start] };
}

/** Replaces the stand-ins for which `written`, which goes chapter by chapter, has a title. */
export function fillTitles(draft: Draft, written: readonly (Title | undefined)[]): Draft {
  if (!draft.entries.some(({ pending }, index) => pending && written[index])) return draft;
  const entries = draft.entries.map((entry, index) => {
    if (!entry.pending || !written[index]) return entry;
    const { title, kind, summary, keywords, titleConfidence } = written[index];
    const words = { title: title || entry.title, summary, keywords, titleConfidence };
    return { ...entry, ...words, kind: entry.classed ? entry.kind : kind, pending: false };
  });
  return { ...draft, entries };
}
