const HOUR = 3600;
/** Seconds. Bars, tone or a countdown may run before the hour. */
const PRE_ROLL = 30;
/** No programme is silent for this long, so a later first time is a time of day. */
const TIME_OF_DAY = 6 * HOUR;

/**
 * Where the programme starts on a clock that doesn't start with it: editors' timelines start at 01:00:00 or
 * 10:00:00, and live captions at the time of day. It is 0 for ordinary times, and for any that fit in `duration`.
 * `leadIn` is how long after the hour the first time may come.
 */
export function timelineOrigin(first: number, last: number, leadIn: number, duration = 0): number {
  if (last < duration) return 0;
  const hour = Math.floor((first + PRE_ROLL) / HOUR) * HOUR;
  if (first - hour < leadIn) return hour;
  return first >= TIME_OF_DAY ? Math.floor(first) : 0;
}
