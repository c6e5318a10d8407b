// A semi-Markov conditional random field (Sarawagi and Cohen 2004). Its nodes are an episode's start, its
// candidates and its end; each arc is a possible chapter, and each path from start to end one way to chapter it.
import { dot } from '../../nn/tensor.ts';

/** A possible chapter, from one node to a later one. */
interface Arc {
  from: number;
  to: number;
  features: Float32Array;
}

export interface Lattice {
  /** Each candidate's features. Candidate `i` is node `i + 1`. */
  starts: Float32Array[];
  /** In the order of `from`. */
  arcs: Arc[];
}

export interface LatticeWeights {
  starts: Float32Array;
  arcs: Float32Array;
}

function logAdd(left: number, right: number): number {
  const [low, high] = left < right ? [left, right] : [right, left];
  return high - low < 20 ? high + Math.log1p(Math.exp(low - high)) : high;
}

/** The probability of each candidate and each arc, over all paths: the forward–backward algorithm. */
export function marginals(
  { starts, arcs }: Lattice,
  weights: LatticeWeights,
): { starts: number[]; arcs: number[] } {
  const end = starts.length + 1;
  const arrivals = [0, ...starts.map((features) => dot(features, weights.starts)), 0];
  const scores = arcs.map(({ to, features }) => dot(features, weights.arcs) + arrivals[to]!);
  const forward = new Float64Array(end + 1).fill(Number.NEGATIVE_INFINITY);
  const backward = forward.slice();
  forward[0] = backward[end] = 0;
  arcs.forEach(({ from, to }, arc) => {
    forward[to] = logAdd(forward[to]!, forward[from]! + scores[arc]!);
  });
  for (let arc = arcs.length - 1; arc >= 0; arc--) {
    const { from, to } = arcs[arc]!;
    backward[from] = logAdd(backward[from]!, scores[arc]! + backward[to]!);
  }
  const total = forward[end]!;
  return {
    starts: starts.map((_, index) => Math.exp(forward[index + 1]! + backward[index + 1]! - total)),
    arcs: arcs.map(({ from, to }, arc) => Math.exp(forward[from]! + scores[arc]! + backward[to]! - total)),
  };
}
