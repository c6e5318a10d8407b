/** How surely the words around a time show that it is a time of day or a verse. "John 3:16" may be a guest. */
export type Mention = 'sure' | 'likely';

const HOUR_OF_DAY = /^(?:0?[1-9]|1\d|2[0-3])[:.][0-5]\d$/;
const HOUR_OF_TWELVE = /^(?:0?[1-9]|1[0-2])[:.]/;
const UNTIL = String.raw`^(?: ?(?:[-–—]|to|bis|and|&) ?\d\d?(?:[:.]\d\d)?)?`;
/** "AM radio" and the German "Am Anfang" are titles. */
const HALF_OF_DAY = new RegExp(
  String.raw`${UNTIL}(?:\s?(?:[ap]m\b|[apAP]\.\s?[mM]\.|[AP]M\b(?! \p{Ll})|noon\b))`,
  'u',
);
const CLOCK_WORD = new RegExp(
  String.raw`${UNTIL}(?:h\b|\s?\(?(?:Uhr|uur|hrs|o['’]clock|GMT|UTC|BST|CES?T|MES?Z|[ECMP][SD]T|[EP]T|AE[SD]T)\b)`,
);
const SENTENCE_GOES_ON = /^ (?:is|was|every|on \p{L}+days?|tomorrow|tonight|sharp|suits)\b/u;
const PREPOSITION = /(?:^|\s)(?:at|from|until|till|by|to|um|ab|bis|à|las|\p{L}+days?,?) $/iu;

const BOOKS = [
  'Gen(?:esis)? Ex(?:odus)? Lev(?:iticus)? Num(?:bers)? Deut(?:eronomy)? Josh(?:ua)? Judges Ruth Sam(?:uel)? Kings',
  'Chron(?:icles)? Ezra Nehemiah Esther Job Ps(?:alms?)? Prov(?:erbs)? Eccl(?:esiastes)? Songs Solomon Isa(?:iah)?',
  'Jer(?:emiah)? Lamentations Ezek(?:iel)? Dan(?:iel)? Hosea Joel Amos Obadiah Jonah Micah Nahum Habakkuk Zephaniah',
  'Haggai Zechariah Malachi Matt(?:hew)? Mt Mark Mk Luke Lk John Jn Acts Rom(?:ans)? Cor(?:inthians)? Gal(?:atians)?',
  'Eph(?:esians)? Phil(?:ippians|emon)? Col(?:ossians)? Thess(?:alonians)? Tim(?:othy)? Titus Heb(?:rews)? James',
  "Peter Jude Rev(?:elation)? Qur['’]?an Surah? Gita",
];
const BOOK = new RegExp(String.raw`\b(?:${BOOKS.join(' ').replaceAll(' ', '|')})\.? $`, 'i');
const VERSE = /^[1-9]\d{0,2}:[1-9]\d?$/;
/** A verse after another, as in "3:16-4:2" and "2:10, 3:5". */
const EARLIER_VERSES = /(?:\d+:\d+(?:[-–]\d+)?[-–,;] ?)+$/;

const SCHEDULE =
  /\b(?:(?:service|mass|meeting|opening|show|worship) (?:times|hours)|services|schedule|timetable|hours|join us|next (?:week|show|meeting)|meetings|meetups?|tonight|tomorrow|upcoming|events|(?:mon|tues|wednes|thurs|fri|satur|sun)days?|öffnungszeiten|termine|gottesdienste)\b/i;

/** What the words on either side say of the time `written`, which stands at `index` in `line`. */
export function mentionAt(line: string, index: number, written: string): Mention | undefined {
  const [before, after] = [line.slice(Math.max(0, index - 60), index), line.slice(index + written.length)];
  if (VERSE.test(written) && BOOK.test(before.replace(EARLIER_VERSES, ''))) return 'likely';
  if (!HOUR_OF_DAY.test(written)) return undefined;
  if (CLOCK_WORD.test(after) || (HOUR_OF_TWELVE.test(written) && HALF_OF_DAY.test(after))) return 'sure';
  return SENTENCE_GOES_ON.test(after) || PREPOSITION.test(before) ? 'likely' : undefined;
}

/** Whether a time is one at which people arrange to meet, such as 9:00 or 19:45. */
export function isRoundHour(written: string): boolean {
  return /^(?:0?[6-9]|1\d|2[0-3]):[0-5][05]$/.test(written);
}

/** Whether a line is a heading for times of day. */
export function headsSchedule(line: string): boolean {
  return SCHEDULE.test(line) && (/^\s*#|[:*]\s*$/.test(line) || line.trim().split(' ').length <= 4);
}
