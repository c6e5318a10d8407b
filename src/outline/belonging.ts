// Whether an outline is this episode's at all. The network takes that for granted, and so finds a place for some
// items of any list. A logistic regression weighs the list as a whole.
import { sigmoid } from '../core/statistics.ts';
import { dot } from '../nn/tensor.ts';
import { isStock, type Match, type Matcher } from './features.ts';
import { Lattice } from './lattice.ts';
import { type Network, type OutlineModel, scoreItems } from './network.ts';

/** The regression learns from as many wrong outlines as right ones, but users mostly bring the right one. */
const LEAST_BELONGING = 0.2;

/** Each sign is a mean over the items, and counts for more in a longer list. */
export function signsOfBelonging(
  network: Network,
  matcher: Matcher,
  matches: readonly Match[],
): Float32Array {
  const features = matcher.features(matches);
  const scores = scoreItems(network, features);
  const lattice = new Lattice(matcher.grid.times, matches.length);
  const items = scores.slice(0, -1).map(({ outputs }) => lattice.potentials(outputs));
  const gap = lattice.gapPotentials(scores.at(-1)!.outputs);
  // How much better the items explain the episode than gaps alone do.
  const evidence = (lattice.logPartition(items, gap) - lattice.logPartition([], gap)) / matches.length;
  const signs = [1, evidence / 2 - 2, ...features.outline];
  return Float32Array.from([1, ...signs.map((sign) => sign * Math.sqrt(matches.length))]);
}

/** An intro or an outro fits any episode, so only the topics can tell. */
export function belongs(model: OutlineModel, matcher: Matcher, matches: readonly Match[]): boolean {
  const topics = matches.filter((match) => !isStock(match));
  if (topics.length === 0) return true;
  return sigmoid(dot(model.belonging.data, signsOfBelonging(model, matcher, topics))) >= LEAST_BELONGING;
}
