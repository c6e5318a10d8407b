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
const LEAST_GAP = { near: 0.25, anywhere: 0.8 };
/** How much less the other points within reach count, when a point is chosen. */
const TAPER = 0.4;
/** How many items are tried in another place. Each try is a pass over the lattice. */
const MOST_MOVES = 8;
/** Seconds within which a start counts as right. */
const TOLERANCE = 15;
/** Starts are chosen to within this share of the items' mean length, where that is less. A brief has no 15 s to spare. */
const SHARE_OF_ITEM = 1 / 8;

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

/** The probability of a start within `reach` seconds of each point. `taper` favours the point itself. */
function pooled(starts: Float64Array, times: readonly number[], reach: number, taper = 0): Float64Array {
  return starts.subarray(0, -1).map((_, point) => {
    const time = times[point]!;
    let total = 0;
    for (let other = firstAtLeast(times, time - reach); times[other]! <= time + reach; other++) {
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

const confidencesOf = (starts: Float64Array, times: readonly number[]): Float64Array =>
  pooled(starts, times, TOLERANCE).map((probability) => Math.min(1, probability));

/** Returns a way to find the stretches between two times that no item covers. `starts` are their probabilities. */
function gapFinder(starts: Float64Array, times: readonly number[], reach: number, minLength: number) {
  const [near, gains] = [pooled(starts, times, reach), pooled(starts, times, reach, TAPER)];
  const confidences = confidencesOf(starts, times);
  // Any closer, and two gaps would count the same probability.
  const spacing = Math.max(minLength, 2 * reach);
  return function between(from: number, to: number): Placement[] {
    const [first, end] = [firstAtLeast(times, from + spacing), firstAtLeast(times, to - spacing)];
    if (first >= end) return [];
    const point = first + indexOfLargest(gains.subarray(first, end));
    // A stretch may surely be there, though its start is in doubt.
    if (near[point]! < LEAST_GAP.near && sum(starts.subarray(first, end)) < LEAST_GAP.anywhere) return [];
    const start = times[point]!;
    return [...between(from, start), { start, confidence: confidences[point]! }, ...between(start, to)];
  };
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
  const ofItems = order.map(({ item }, index) => ({ item, starts: marginals[index]!.starts }));
  const discussed = ofItems.filter(({ starts }) => sum(starts) >= LEAST_DISCUSSED);
  const reach = Math.min(TOLERANCE, SHARE_OF_ITEM * lattice.meanLength);
  const gains = discussed.map(({ starts }) => pooled(starts, times, reach, TAPER));
  const points = bestPoints(gains, times, minLength);
  const placed: Placement[] = discussed.flatMap(({ item, starts }, index) => {
    const point = points[index];
    return point === undefined
      ? []
      : { item, start: times[point]!, confidence: confidencesOf(starts, times)[point]! };
  });
  if (placed[0]?.start !== 0) placed.unshift({ start: 0, confidence: 1 });

  // What may have been the start of an item that is left out is then the start of a gap.
  const doubtful = ofItems.filter((entry) => !discussed.includes(entry));
  const gapStarts = marginals
    .at(-1)!
    .starts.map((own, point) => own + sum(doubtful.map(({ starts }) => starts[point]!)));
  const gapsBetween = gapFinder(gapStarts, times, reach, minLength);
  return placed.flatMap((placement, index) => [
    placement,
    ...gapsBetween(placement.start, placed[index + 1]?.start ?? duration),
  ]);
}
