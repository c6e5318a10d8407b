export function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** 0 for no values. */
export function mean(values: readonly number[] | Float32Array): number {
  return values.length === 0 ? 0 : sum(values) / values.length;
}

/** The value below which `share` of the values lie, interpolated; 0 for no values. */
export function quantile(values: ArrayLike<number>, share: number): number {
  if (values.length === 0) return 0;
  const sorted = Float64Array.from(values).sort();
  const position = share * (sorted.length - 1);
  const below = sorted[Math.floor(position)]!;
  return below + (sorted[Math.ceil(position)]! - below) * (position % 1);
}

export function median(values: ArrayLike<number>): number {
  return quantile(values, 0.5);
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

/** The sum of the values before each index. It is one longer than `values`, and ends with their total. */
export function runningTotals(values: Iterable<number>): number[] {
  const totals = [0];
  for (const value of values) totals.push(totals.at(-1)! + value);
  return totals;
}

export function sigmoid(value: number): number {
  return 1 / (1 + Math.exp(-value));
}

/** Finite even for a probability of 0 or 1. */
export function logit(probability: number): number {
  const inside = clamp(probability, 1e-6, 1 - 1e-6);
  return Math.log(inside / (1 - inside));
}

/** The probabilities for these logits, once all are shifted alike so that the probabilities sum to `total`. */
export function summingTo(total: number, logits: number[]): number[] {
  const shifted = (shift: number): number[] => logits.map((value) => sigmoid(value + shift));
  let shift = 0;
  for (let step = 16; step > 1e-5; step /= 2) shift += sum(shifted(shift)) > total ? -step : step;
  return shifted(shift);
}
