import type { MarkedChapter } from '../../../src/server/schemas.ts';
import { COLOURS, type Draft, type Entry, indexOf } from './draft.ts';

/** No edit makes a chapter shorter than this many seconds. */
const SHORTEST = 0.5;

/** The parts of a chapter that a person can set, other than its start. */
export type Details = Partial<Pick<MarkedChapter, 'title' | 'kind' | 'url' | 'image'>>;

function patch(draft: Draft, id: number, change: Partial<Entry>): Draft {
  return {
    ...draft,
    entries: draft.entries.map((entry) => (entry.id === id ? { ...entry, ...change } : entry)),
  };
}

/** Asks for a new title for a chapter whose stretch has changed, unless a person chose the old one. */
export function outdated(entry: Entry): Entry {
  return entry.named ? entry : { ...entry, untitled: true };
}

export function canAdd({ entries }: Draft, start: number): boolean {
  return entries.every((entry) => Math.abs(entry.start - start) >= SHORTEST);
}

/** Splits the chapter that holds the new one's start. The new title is a stand-in. */
export function add(draft: Draft, chapter: MarkedChapter): Draft {
  if (!canAdd(draft, chapter.start)) return draft;
  const before = draft.entries.filter(({ start }) => start < chapter.start);
  const after = draft.entries.slice(before.length);
  const split = before.pop();
  const id = Math.max(...draft.entries.map((entry) => entry.id)) + 1;
  let colour = id % COLOURS;
  while (colour === split?.colour || colour === after[0]?.colour) colour = (colour + 1) % COLOURS;
  const entry = { ...chapter, id, colour, untitled: true };
  return { ...draft, entries: [...before, ...(split ? [outdated(split)] : []), entry, ...after] };
}

/** Whether a chapter may start at `start`: it can't pass a neighbour, nor leave the episode's beginning. */
export function canMove(draft: Draft, id: number, start: number): boolean {
  const index = indexOf(draft, id);
  const earliest = index > 0 ? draft.entries[index - 1]!.start + SHORTEST : 0;
  const latest = (draft.entries[index + 1]?.start ?? Infinity) - SHORTEST;
  return draft.entries[index]!.start > 0 && start >= earliest && start <= latest;
}

export function move(draft: Draft, id: number, start: number): Draft {
  const from = draft.entries[indexOf(draft, id)]!.start;
  if (start === from || !canMove(draft, id, start)) return draft;
  return dismiss(patch(draft, id, { start, checked: true, confidence: undefined }), from);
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

/** Joins a chapter and the next. The first one's details win, and the second fills in what it lacks. */
export function mergeWithNext(draft: Draft, id: number): Draft {
  const [first, second] = draft.entries.slice(indexOf(draft, id));
  if (!first || !second) return draft;
  const details = { url: first.url ?? second.url, image: first.image ?? second.image };
  return patch(remove(draft, second.id), id, details);
}

export function describe(draft: Draft, id: number, details: Details): Draft {
  return patch(draft, id, { ...details, named: true, untitled: false });
}

/** Hands a chapter's title back to Segue. */
export function retitle(draft: Draft, id: number, standIn: string): Draft {
  return patch(draft, id, { title: standIn, untitled: true });
}

export function confirm(draft: Draft, id: number): Draft {
  return draft.entries[indexOf(draft, id)]!.checked ? draft : patch(draft, id, { checked: true });
}

export function dismiss(draft: Draft, start: number): Draft {
  return { ...draft, dismissed: [...draft.dismissed, start] };
}

/** Replaces the stand-ins for which `written`, which goes chapter by chapter, has a title. */
export function fillTitles(draft: Draft, written: readonly (Details | undefined)[]): Draft {
  if (!draft.entries.some(({ untitled }, index) => untitled && written[index])) return draft;
  const entries = draft.entries.map((entry, index) => {
    if (!entry.untitled || !written[index]) return entry;
    const { title, kind } = written[index];
    return { ...entry, title: title || entry.title, kind: entry.named ? entry.kind : kind, untitled: false };
  });
  return { ...draft, entries };
}
