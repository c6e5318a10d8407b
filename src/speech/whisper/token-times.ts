import type { Span } from '../../core/time.ts';

/** The share of a window that falls to a token. It takes in any pause or skipped speech beside the token. */
export interface TokenTimes extends Span {
  /** The moment within that share that the token attended to most. */
  peak: number;
}

/**
 * Dynamic time warping: shares a window's states among its tokens, in order, so that they get as much as
 * they can of the attention that they paid. `attention` holds a row of weights for each token.
 */
export function alignTokens(attention: readonly Float32Array[], stateSeconds: number): TokenTimes[] {
  const states = attention[0]?.length ?? 0;
  // For each token and state: whether the best path to there has only now moved on to that token.
  const entered = attention.map(() => new Uint8Array(states));
  const best = new Float64Array(states).fill(-Infinity);
  for (const [token, weights] of attention.entries()) {
    let total = token === 0 ? 0 : -Infinity;
    for (let state = 0; state < states; state++) {
      const staying = total + weights[state]!;
      entered[token]![state] = Number(best[state]! > staying);
      total = best[state] = Math.max(best[state]!, staying);
    }
  }

  const times: TokenTimes[] = [];
  for (let token = attention.length - 1, state = states - 1; token >= 0; token--) {
    const weights = attention[token]!;
    const end = state + 1;
    let peak = state;
    for (; state > 0 && !entered[token]![state]; state--) if (weights[state]! > weights[peak]!) peak = state;
    times[token] = {
      start: (token === 0 ? 0 : state + 1) * stateSeconds,
      end: end * stateSeconds,
      peak: (peak + 0.5) * stateSeconds,
    };
  }
  return times;
}
