// The outline stage: from a user's items and an episode's scores to segments that carry the items' words.

import type { Scored } from '../boundaries/candidates.ts';
import type { OutlineItem } from '../core/outline.ts';
import type { Task } from '../core/task.ts';
import type { Meanings } from '../features/meanings.ts';
import type { Start } from '../kinds/layout.ts';
import type { Segment } from '../kinds/segments.ts';
import { align } from './align.ts';
import { belongs } from './belonging.ts';
import { Matcher } from './features.ts';
import { type OutlineSegment, withItems } from './merge.ts';
import { readOutlineModel, scoreItems } from './network.ts';

/** How many of the items that were left out a warning quotes. */
const MOST_NAMED = 12;

export interface OutlineRequest extends Meanings {
  outline: readonly OutlineItem[];
  scored: Scored;
  minLength?: number;
  /** Cuts the adverts out of the chapters that open at `starts`, and says which are of a kind. */
  withKinds(starts: Start[]): Promise<Segment[]>;
}

async function segmentsOf(request: OutlineRequest): Promise<OutlineSegment[]> {
  const { outline, scored, minLength } = request;
  const { sentences } = scored.transcript;
  if (sentences.length === 0) return [];
  const matcher = await Matcher.for(scored, request);
  const matches = await matcher.match(outline);
  const model = await readOutlineModel();
  if (!belongs(model, matcher, matches)) return [];
  const placements = align(
    outline,
    scoreItems(model, matcher.features(matches)),
    matcher.grid.times,
    minLength,
  );
  const segments = await request.withKinds(
    placements.map(({ start, confidence }) => ({ start, confidence })),
  );
  return withItems(segments, placements, {
    sentences,
    cosines: matches.map(({ cosines }) => cosines),
    minLength,
  });
}

function describeMissing(missing: readonly OutlineItem[], { outline, minLength }: OutlineRequest): string {
  const titles = missing.slice(0, MOST_NAMED).map(({ title }) => JSON.stringify(title));
  if (missing.length > MOST_NAMED) titles.push(`and ${missing.length - MOST_NAMED} more`);
  const cause = `not found in the episode${minLength ? ` with room for ${minLength} s` : ''}`;
  const advice =
    missing.length > outline.length / 2
      ? "check that it is this episode's outline"
      : 'if one was discussed, describe it in words that were said';
  return `Left out ${missing.length} of the outline's ${outline.length} items, as ${cause}: ${titles.join(', ')}; ${advice}.`;
}

/** The items' segments, and untitled ones for the stretches that no item covers. Nothing if no item is found. */
export async function placeOutline(
  request: OutlineRequest,
  task: Task,
): Promise<(Segment & { url?: string })[] | undefined> {
  const { outline } = request;
  const segments = await segmentsOf(request);
  const missing = outline.filter((_, index) => !segments.some(({ item }) => item === index));
  if (missing.length > 0)
    task.onWarning?.({ code: 'outline-item-missing', message: describeMissing(missing, request) });
  if (missing.length === outline.length) return undefined;
  return segments.map(({ item, ...segment }) => {
    if (item === undefined) return segment;
    const { title, url } = outline[item]!;
    return { ...segment, title, ...(url && { url }) };
  });
}
