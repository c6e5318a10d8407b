import { clamp } from '../../../src/core/statistics.ts';
import type { Draft, Entry } from './draft.ts';
import { add, canAdd, outdated } from './edits.ts';
import { indexAt } from './times.ts';

/** A start that the model proposes, with a stand-in title. */
export interface Proposal {
  start: number;
  confidence: number;
  title: string;
}

/** A proposal this many seconds from a chapter's start or a dismissed one, or closer, stands for the same change of topic. */
const SAME_CHANGE = 12;
/** A near miss has at least this share of a typical chosen boundary's confidence. */
const NEAR_MISS = 0.4;

/** The proposals, best first, that add something to the draft and split nothing marked as an advert. */
function openProposals(draft: Draft, proposals: readonly Proposal[]): Proposal[] {
  const taken = draft.entries.map(({ start }) => start).concat(draft.dismissed);
  return proposals.filter(({ start }) => {
    const { classed, kind } = draft.entries[indexAt(draft.entries, start)]!;
    if ((classed && kind) || !canAdd(draft, start)) return false;
    if (taken.some((other) => Math.abs(other - start) <= SAME_CHANGE)) return false;
    taken.push(start);
    return true;
  });
}

/** The few open proposals that came close to being chosen, in order of time. */
export function nearMisses(draft: Draft, proposals: readonly Proposal[]): Proposal[] {
  const count = draft.entries.length;
  const typical = proposals[Math.min(Math.floor(count / 2), proposals.length - 1)]?.confidence ?? 0;
  return openProposals(draft, proposals)
    .filter(({ confidence }) => confidence >= typical * NEAR_MISS)
    .slice(0, clamp(Math.ceil(count / 4), 2, 8))
    .sort((a, b) => a.start - b.start);
}

function leastCertainFirst(entries: readonly Entry[]): Entry[] {
  return entries.toSorted((a, b) => (a.confidence ?? 0) - (b.confidence ?? 0));
}

/** The chapters that nobody has touched, and whose loss would not stretch one that someone has. */
function spare({ entries }: Draft): Entry[] {
  const described = ({ named, classed, url, image }: Entry): unknown => named || classed || url || image;
  const untouched = (entry: Entry, index: number): boolean =>
    index > 0 && !entry.checked && !described(entry) && !described(entries[index - 1]!);
  return leastCertainFirst(entries.filter(untouched));
}

/** The numbers of chapters that `withCount` can reach. */
export function countRange(draft: Draft, proposals: readonly Proposal[]): { min: number; max: number } {
  const count = draft.entries.length;
  // The far tail of the proposals is noise, and would crowd the useful part of a slider.
  const more = Math.min(openProposals(draft, proposals).length, Math.max(12, count * 2));
  return { min: count - spare(draft).length, max: count + more };
}

/** Adds the best proposals or drops the weakest boundaries, and leaves a person's edits alone. */
export function withCount(draft: Draft, proposals: readonly Proposal[], count: number): Draft {
  const extra = count - draft.entries.length;
  if (extra >= 0) return openProposals(draft, proposals).slice(0, extra).reduce(add, draft);
  const dropped = new Set(spare(draft).slice(0, -extra));
  const entries: Entry[] = [];
  for (const entry of draft.entries) {
    entries.push(dropped.has(entry) ? outdated({ ...entries.pop()!, end: entry.end }) : entry);
  }
  return { ...draft, entries };
}

/** The boundaries that nobody has confirmed, least certain first. */
export function unchecked({ entries }: Draft): Entry[] {
  return leastCertainFirst(entries.slice(1).filter(({ checked }) => !checked));
}

/** The boundary to listen to after the one with the id `last`. Once all are confirmed, it goes through all. */
export function nextToCheck(draft: Draft, last?: number): Entry | undefined {
  const order = leastCertainFirst(draft.entries.slice(1));
  const position = order.findIndex(({ id }) => id === last) + 1;
  const round = [...order.slice(position), ...order.slice(0, position)];
  return round.find(({ checked }) => !checked) ?? round[0];
}
