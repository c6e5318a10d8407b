/** A score as the tables give it. */
export function figure(value: number): string {
  return value.toFixed(3);
}

export function formatPValue(pValue: number): string {
  return pValue < 0.001 ? '<0.001' : figure(pValue);
}
