import { parseClock } from '../core/time.ts';

/** Editors count 24 to 30 frames a second, and don't say which. The error is under a fifth of a second. */
const FRAME_RATE = 30;

/** Matches `1:02`, `01:02:03.5`, the timecode `01:02:03:12`, and `1h02m03s`. */
export const CLOCK = String.raw`(?:\d{1,2}[:;]\d\d[:;]\d\d[:;]\d{2,3}|\d{1,4}(?::\d\d){1,2}(?:[.,]\d{1,9})?|(?:\d{1,2}h ?)?\d{1,3}m ?\d\d?s)`;
/** Matches `14.6` and `14.60s`, which are times only beside another time or in brackets. */
export const SECONDS = String.raw`(?:\d{1,6}(?:[.,]\d{1,9})?s?)`;

/** Reads anything that `CLOCK` or `SECONDS` matches. */
export function parseStamp(stamp: string): number | undefined {
  const text = stamp.trim();
  const timecode = /^(\d+[:;]\d\d[:;]\d\d)[:;](\d{2,3})$/.exec(text);
  if (!timecode) return parseClock(text.replace(/(?<=\d)[hm] ?(?=\d)/g, ':').replace(/s$/, ''));
  const whole = parseClock(timecode[1]!.replaceAll(';', ':'));
  const fraction = Number(timecode[2]) / (timecode[2]!.length === 3 ? 1000 : FRAME_RATE);
  return whole === undefined ? undefined : whole + Math.min(fraction, 0.999);
}
