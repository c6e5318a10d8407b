const FOLDS = 4;

/**
 * For each show, what `fit` makes of the other folds' shows. It is told which shows to learn from, and a show
 * that `shows` doesn't list is always among them.
 */
export function crossFit<Fitted>(
  shows: readonly string[],
  fit: (learnsFrom: (show: string) => boolean) => Fitted,
): Map<string, Fitted> {
  const distinct = [...new Set(shows)];
  const fitted = new Map<string, Fitted>();
  for (let fold = 0; fold < FOLDS; fold++) {
    const setAside = new Set(distinct.filter((_, index) => index % FOLDS === fold));
    const result = fit((show) => !setAside.has(show));
    for (const show of setAside) fitted.set(show, result);
  }
  return fitted;
}
