/** People repeat themselves too, so a loop takes at least this many rounds, and this many tokens in all. */
const LOOP = { rounds: 4, tokens: 24 };

/** If the tokens end in a phrase that goes round and round, the index at which its second round starts. */
export function findLoop(ids: readonly number[]): number | undefined {
  for (let period = 1; period * LOOP.rounds <= ids.length; period++) {
    let second = ids.length;
    while (second > period && ids[second - 1] === ids[second - 1 - period]) second--;
    const length = ids.length - second + period;
    if (length >= Math.max(LOOP.rounds * period, LOOP.tokens)) return second;
  }
  return undefined;
}
