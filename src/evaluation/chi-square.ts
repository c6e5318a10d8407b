/** Terms enough for full precision at up to a thousand degrees of freedom. */
const TERMS = 300;

/** The probability that a chi-square variable exceeds `statistic`: the upper incomplete gamma function Q(a, x). */
export function chiSquareTail(statistic: number, degrees: number): number {
  const a = degrees / 2;
  const x = statistic / 2;
  let logGamma = degrees % 2 === 0 ? 0 : Math.log(Math.PI) / 2;
  for (let factor = a - 1; factor > 0; factor--) logGamma += Math.log(factor);
  const scale = Math.exp(a * Math.log(x) - x - logGamma);

  // The series converges quickly below the mode, and the continued fraction above it.
  if (x < a + 1) {
    let series = 1;
    for (let n = TERMS; n > 0; n--) series = 1 + (series * x) / (a + n);
    return 1 - (scale * series) / a;
  }
  let fraction = 0;
  for (let n = TERMS; n > 0; n--) fraction = (n * (n - a)) / (x + 2 * n + 1 - a - fraction);
  return scale / (x + 1 - a - fraction);
}
