/** Hours east of Greenwich. RFC 822 and `Date` know only the American zones, but feeds use their own. */
const ZONES: Record<string, number> = Object.fromEntries(
  Object.entries({
    NST: -3.5,
    HST: -10,
    AKST: -9,
    'AKDT PST PT': -8,
    'PDT MST MT': -7,
    'MDT CST CT': -6,
    'CDT EST ET': -5,
    'EDT AST': -4,
    'ADT ART BRT': -3,
    'BST CET MEZ WAT WEST': 1,
    'CEST MESZ EET SAST CAT': 2,
    'EEST MSK EAT': 3,
    IST: 5.5,
    'ICT WIB': 7,
    'AWST HKT SGT PHT': 8,
    'JST KST': 9,
    ACST: 9.5,
    AEST: 10,
    ACDT: 10.5,
    AEDT: 11,
    NZST: 12,
    NZDT: 13,
  }).flatMap(([names, hours]) => names.split(' ').map((name) => [name, hours])),
);

/** Servers that format dates in their own language. */
const LOCALES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'sv', 'da', 'pl'];
const RFC_822 = /(\d\d?)\.?[ -](\p{L}{3,})\.?,?[ -](\d{4}|\d\d)\b,?(?: (\d\d?):(\d\d)(?::(\d\d))?)? ?(.*)/u;

let monthNames: string[] | undefined;

function monthOf(name: string): number {
  monthNames ??= LOCALES.flatMap((locale) => {
    const format = new Intl.DateTimeFormat(locale, { month: 'long', timeZone: 'UTC' });
    return Array.from({ length: 12 }, (_, month) => format.format(Date.UTC(2000, month)).toLowerCase());
  });
  return monthNames.findIndex((month) => month.startsWith(name.toLowerCase())) % 12;
}

/** A zone that isn't known counts as Greenwich, which is wrong by hours and keeps a show's episodes in order. */
function hoursEast(zone: string): number {
  const [, sign, hours, minutes = 0] = /([+-])(\d\d?):?(\d\d)?\b/.exec(zone) ?? [];
  if (!sign) return ZONES[/[A-Z]+/.exec(zone.toUpperCase())?.[0] ?? ''] ?? 0;
  return (sign === '-' ? -1 : 1) * (Number(hours) + Number(minutes) / 60);
}

/** Reads a `pubDate` as feeds write it. */
export function parseFeedDate(written: string): Date | undefined {
  const text = written.slice(0, 100).replace(/\s+/g, ' ');
  const [, day, name = '', year = '', hours = 0, minutes = 0, seconds = 0, zone = ''] =
    RFC_822.exec(text) ?? [];
  const month = day && !/[ap]m\b/i.test(zone) ? monthOf(name) : -1;
  const time =
    month < 0
      ? Date.parse(text) || Date.parse(text.replace(/ [A-Z]{2,5}$/, ' GMT'))
      : Date.UTC(
          Number(year.padStart(4, '20')),
          month,
          Number(day),
          Number(hours),
          Number(minutes),
          Number(seconds),
        ) -
        hoursEast(zone) * 3_600_000;
  return Number.isNaN(time) ? undefined : new Date(time);
}
