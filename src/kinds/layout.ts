// Fits advert breaks in among the topics' starts.
import type { Advert } from './adverts.ts';

export interface Start {
  start: number;
  /** From 0 to 1. */
  confidence: number;
}

export interface Constraints {
  /** The number of starts must stay as it is. */
  keepCount?: boolean;
  /** The shortest segment, in seconds. */
  minLength?: number;
}

/** Seconds. A topic's start this near to an advert's edge stands for the same change, and gives way. */
const GIVE_WAY = 15;
/** Seconds. Less than this between an advert and the episode's edge, or the next advert, is no segment. */
const SLIVER = 5;

const surestFirst = <Item extends Start>(items: readonly Item[]): Item[] =>
  items.toSorted((left, right) => right.confidence - left.confidence);

function withoutSlivers(adverts: readonly Advert[], duration: number): Advert[] {
  const joined: Advert[] = [];
  for (const advert of adverts) {
    const end = duration - advert.end < SLIVER ? duration : advert.end;
    const last = joined.at(-1);
    if (last && advert.start - last.end < SLIVER) last.end = end;
    else joined.push({ ...advert, start: advert.start < SLIVER ? 0 : advert.start, end });
  }
  return joined;
}

/** The starts that adverts add. */
function edgesOf(adverts: readonly Advert[], duration: number): Start[] {
  return adverts
    .flatMap(({ start, end, confidence }) => [start, end].map((time) => ({ start: time, confidence })))
    .filter(({ start }) => start > 0 && start < duration);
}

function isSpaced(edges: readonly Start[], duration: number, minLength: number): boolean {
  const times = [0, ...edges.map(({ start }) => start), duration].sort((left, right) => left - right);
  return times.slice(1).every((time, index) => time - times[index]! >= minLength);
}

/**
 * The topics' starts, of which the first is 0, with each advert as a segment of its own. An advert that the
 * constraints leave no room for stays inside its topic: stretching it would have listeners skip the talk.
 */
export function withAdverts(
  topics: readonly Start[],
  adverts: readonly Advert[],
  duration: number,
  { keepCount, minLength = 0 }: Constraints = {},
): Start[] {
  const boundaries = topics.slice(1);
  // Whoever asks for a number of chapters wants topics, so adverts take at most half of the boundaries.
  const room = keepCount ? boundaries.length / 2 : Number.POSITIVE_INFINITY;
  const reach = Math.max(GIVE_WAY, minLength);
  const clearOf = (chosen: readonly Advert[]): Start[] =>
    boundaries.filter(({ start }) =>
      chosen.every((advert) => start <= advert.start - reach || start >= advert.end + reach),
    );

  let chosen: Advert[] = [];
  for (const advert of surestFirst(withoutSlivers(adverts, duration))) {
    const tried = [...chosen, advert];
    const edges = edgesOf(tried, duration);
    const fillsCount = !keepCount || edges.length + clearOf(tried).length >= boundaries.length;
    if (edges.length <= room && fillsCount && isSpaced(edges, duration, minLength)) chosen = tried;
  }
  const starts = [...edgesOf(chosen, duration), ...surestFirst(clearOf(chosen))];
  const kept = keepCount ? starts.slice(0, boundaries.length) : starts;
  return [...topics.slice(0, 1), ...kept.sort((left, right) => left.start - right.start)];
}
