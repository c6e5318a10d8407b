// From the network's scores to the order in which the items were discussed, and the points at which they start.
import type { OutlineItem } from '../core/outline.ts';
import { firstAtLeast } from '../core/search.ts';
import { sum } from '../core/statistics.ts';
import { Lattice, type Potentials } from './lattice.ts';
import type { Scores } from './network.ts';

/** What the log weight of all paths must gain for an item to move: so much, and more for a longer way. */
const MOVE_COST = { least: 3, perLogDistance: 1.5 };
/** An item is placed if it was discussed with this probability. A false title does more harm than a missing one. */
const LEAST_DISCUSSED = 0.7;
/** A gap needs this probability of starting near one point, or of starting anywhere between its neighbours. */
const LEAST_GAP = { near: 0.35, anywhere: 0.8 };
/** How much it counts for an item's point that some chapter starts there, whichever it is. */
const ANY_START_WEIGHT = 0.5;
/** How much less the other points within the tolerance count, when a point is chosen. */
const TAPER = 0.4;
/** How many items are tried in another place. Each try is a pass over the lattice. */
const MOST_MOVES = 8;
/** Seconds within which a start counts as right. */
const TOLERANCE = 15;

/** A chapter's start. Without an item, it opens a stretch that the outline doesn't cover. */
export interface Placement {
  start: number;
  confidence: number;
  /** Its index in the outline. */
  item?: number;
}

interface Entry extends Potentials {
  item: number;
}

const indexOfLargest = (values: Float64Array): number => values.indexOf(Math.max(...values));

/** A running order may be kept to the second, or only give the items' shares of the programme. */
function plansOf(items: readonly OutlineItem[], duration: number): number[][] {
  const planned = items.flatMap((item) => item.duration || []);
  const stretch = (duration * planned.length) / items.length / sum(planned);
  return items.map((item) => (item.duration ? [item.duration, item.duration * stretch] : []));
}

/** The log weight of a segment of half the mean length at each point, whatever the other items do. */
function affinities({ start, body }: Potentials, times: readonly number[], length: number): Float64Array {
  return start.map((weight, point) =>
    Math.log(
      body
        .subarray(point, firstAtLeast(times, times[point]! + length / 2))
        .reduce((all, step) => all * step, weight),
    ),
  );
}

/** Moves the items that fit far better elsewhere, as long as the whole outline then fits better too. */
function inSpokenOrder(
  listed: Entry[],
  gap: Potentials,
  lattice: Lattice,
  times: readonly number[],
): Entry[] {
  const marginals = lattice.marginals(listed, gap);
  const points = new Map<Entry, number>();
  const moves = listed.map((entry, index) => {
    const { starts } = marginals[index]!;
    const affinity = affinities(entry, times, lattice.meanLength);
    if (sum(starts) > 0.5) points.set(entry, indexOfLargest(starts));
    const to = indexOfLargest(affinity);
    return {
      entry,
      to,
      gain: affinity[to]! - sum(starts.map((share, point) => share * (affinity[point] ?? 0))),
    };
  });

  let order = listed;
  let merit = lattice.logPartition(order, gap);
  let tries = 0;
  for (const { entry, to, gain } of moves.sort((left, right) => right.gain - left.gain)) {
    const others = order.filter((other) => other !== entry);
    const slot = others.findLastIndex((other) => (points.get(other) ?? Infinity) < to) + 1;
    const distance = Math.abs(slot - order.indexOf(entry));
    if (distance === 0) continue;
    if (gain < 1 || tries++ === MOST_MOVES) break;
    const moved = others.toSpliced(slot, 0, entry);
    const movedMerit = lattice.logPartition(moved, gap);
    if (movedMerit - merit < MOVE_COST.least + MOVE_COST.perLogDistance * Math.log(distance)) continue;
    [order, merit] = [moved, movedMerit];
    points.set(entry, to);
  }
  return order;
}

/** The probability of a start within the tolerance of each point. `taper` favours the point itself. */
function pooled(starts: Float64Array, times: readonly number[], taper = 0): Float64Array {
  return starts.subarray(0, -1).map((_, point) => {
    const time = times[point]!;
    let total = 0;
    for (let other = firstAtLeast(times, time - TOLERANCE); times[other]! <= time + TOLERANCE; other++) {
      total += starts[other]! * (other === point ? 1 : 1 - taper);
    }
    return total;
  });
}

/** The points, in order and `minLength` apart, with the largest sum of gains. An item that has no room gets none. */
function bestPoints(
  gains: Float64Array[],
  times: readonly number[],
  minLength: number,
): (number | undefined)[] {
  const end = times.length - 1;
  const next = times.map((time, point) => Math.max(point + 1, firstAtLeast(times, time + minLength)));
  const allowed = (point: number): boolean =>
    point === 0 || (times[point]! >= minLength && next[point]! <= end);
  // best[i][j]: what the items from i on can gain from point j on.
  const best = [...gains, []].map(() => new Float64Array(end + 2));
  const taking = (item: number, point: number): number =>
    allowed(point) ? 1 + gains[item]![point]! + best[item + 1]![next[point]!]! : -1;
  for (let item = gains.length - 1; item >= 0; item--) {
    for (let point = end - 1; point >= 0; point--) {
      best[item]![point] = Math.max(taking(item, point), best[item]![point + 1]!, best[item + 1]![point]!);
    }
  }
  let from = 0;
  return gains.map((_, item) => {
    for (let point = from; point < end; point++) {
      if (taking(item, point) !== best[item]![from]) continue;
      from = next[point]!;
      return point;
    }
    return undefined;
  });
}

/** The starts of the stretches between `from` and `to` that no item covers. */
function gapsBetween(
  from: number,
  to: number,
  starts: Float64Array,
  times: readonly number[],
  minLength: number,
): Placement[] {
  const [first, end] = [firstAtLeast(times, from + minLength), firstAtLeast(times, to - minLength)];
  if (first >= end) return [];
  const point = first + indexOfLargest(pooled(starts, times, TAPER).subarray(first, end));
  const [start, confidence] = [times[point]!, Math.min(1, pooled(starts, times)[point]!)];
  // A stretch may surely be there, though its start is in doubt.
  if (confidence < LEAST_GAP.near && sum(starts.subarray(first, end)) < LEAST_GAP.anywhere) return [];
  return [
    ...gapsBetween(from, start, starts, times, minLength),
    { start, confidence },
    ...gapsBetween(start, to, starts, times, minLength),
  ];
}

/** Chooses the starts with the most expected hits. `scores` are the network's, and `times` the grid's. */
export function align(
  items: readonly OutlineItem[],
  scores: Scores[],
  times: readonly number[],
  minLength = 0,
): Placement[] {
  const duration = times.at(-1)!;
  const lattice = new Lattice(times, items.length);
  const plans = plansOf(items, duration);
  const gap = lattice.gapPotentials(scores.at(-1)!.outputs);
  const listed = plans.map((plan, item) => ({ item, ...lattice.potentials(scores[item]!.outputs, plan) }));
  const order = inSpokenOrder(listed, gap, lattice, times);

  const marginals = lattice.marginals(order, gap);
  const anyStart = marginals[0]!.starts.map((_, point) => sum(marginals.map(({ starts }) => starts[point]!)));
  const discussed = order
    .map(({ item }, index) => ({ item, starts: marginals[index]!.starts }))
    .filter(({ starts }) => sum(starts) >= LEAST_DISCUSSED);
  // What may have been the start of an item that is left out is then the start of a gap.
  const gapStarts = anyStart.map((all, point) => all - sum(discussed.map(({ starts }) => starts[point]!)));
  const gains = discussed.map(({ starts }) =>
    pooled(
      starts.map((own, point) => own + ANY_START_WEIGHT * Math.sqrt(own * anyStart[point]!)),
      times,
      TAPER,
    ),
  );
  const placed: Placement[] = bestPoints(gains, times, minLength).flatMap((point, index) => {
    const { item, starts } = discussed[index]!;
    return point === undefined
      ? []
      : { item, start: times[point]!, confidence: Math.min(1, pooled(starts, times)[point]!) };
  });
  if (placed[0]?.start !== 0) placed.unshift({ start: 0, confidence: 1 });
  return placed.flatMap((placement, index) => [
    placement,
    ...gapsBetween(
      placement.start,
      placed[index + 1]?.start ?? duration,
      gapStarts,
      times,
      Math.max(minLength, 2 * TOLERANCE),
    ),
  ]);
}
