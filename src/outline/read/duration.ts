import { parseClock } from '../../core/time.ts';

const NUMBER = String.raw`(\d{1,4}(?:[.,]\d+)?)`;
const IN_UNITS = new RegExp(
  `^(?:${NUMBER} ?h(?:ours?|rs?)? ?)?(?:${NUMBER} ?(?:m(?:in(?:ute)?[sn]?)?\\.?|['’′]) ?)?(?:${NUMBER} ?(?:s(?:ec(?:ond)?s?)?|["”″]|'')?)?$`,
  'i',
);

/** Reads `2:30`, `2'30"`, `2m30s` or `5 min` as seconds. A bare number counts in `unit` seconds. */
export function parseDuration(source: string, unit = 1): number | undefined {
  const text = source.trim().replace(/^~ ?/, '');
  // A timecode ends in frames.
  if (text.includes(':')) return parseClock(text.replace(/(?<=^\d+:\d\d:\d\d)[:;]\d\d$/, '')) || undefined;
  const [hours = 0, minutes = 0, seconds = 0] = (IN_UNITS.exec(text)?.slice(1) ?? []).map((part = '0') =>
    Number(part.replace(',', '.')),
  );
  return (hours * 3600 + minutes * 60 + seconds) * (/^[\d.,]+$/.test(text) ? unit : 1) || undefined;
}
