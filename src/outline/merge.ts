// Cutting out adverts adds and moves starts. This gives each item the segment that is now its own.
import { firstAtLeast } from '../core/search.ts';
import type { Span } from '../core/time.ts';
import type { Sentence } from '../core/transcript.ts';
import type { Segment } from '../kinds/segments.ts';
import type { Placement } from './align.ts';

export type OutlineSegment = Segment & Pick<Placement, 'item'>;

interface MergeOptions {
  sentences: readonly Sentence[];
  /** For each item, its cosine with each sentence. */
  cosines: readonly Float32Array[];
  minLength?: number;
}

/** An item that opens on an advert starts after it, unless it is more like the advert than like the talk. */
export function withItems(
  segments: readonly Segment[],
  placements: readonly Placement[],
  { sentences, cosines, minLength = 0 }: MergeOptions,
): OutlineSegment[] {
  const merged: OutlineSegment[] = segments.map((segment) => ({ ...segment }));
  const starts = sentences.map(({ start }) => start);
  for (const [index, { item, start, confidence }] of placements.entries()) {
    if (item === undefined) continue;
    const end = placements[index + 1]?.start ?? Number.POSITIVE_INFINITY;
    const likeness = (span: Span): number =>
      Math.max(...cosines[item]!.subarray(firstAtLeast(starts, span.start), firstAtLeast(starts, span.end)));
    const crossed = merged.filter((segment) => segment.end > start && segment.start < end);
    const isWithin = (time: number): boolean => time >= start && time < end;
    const [first, ...later] = crossed.filter(
      (segment) =>
        segment.item === undefined &&
        (segment.kind === 'advert' || isWithin((segment.start + segment.end) / 2)),
    );
    const talk = later.find(({ kind }) => kind !== 'advert');
    const own = first?.kind === 'advert' && talk && likeness(talk) >= likeness(first) ? talk : first;
    const [shared] = crossed;
    if (own) Object.assign(own, { item, confidence });
    else if (shared && Math.min(start - shared.start, shared.end - start) > minLength) {
      // Two sponsors may be listed, and read in one break.
      merged.splice(merged.indexOf(shared) + 1, 0, { ...shared, start, item, confidence });
      shared.end = start;
    }
  }
  return merged;
}
