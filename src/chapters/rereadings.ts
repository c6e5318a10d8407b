import type { Chapter } from '../core/chapter.ts';
import { runningTotals, sum } from '../core/statistics.ts';
import { formatClock } from '../core/time.ts';
import { timelineOrigin } from '../core/timeline.ts';

const HOUR = 3600;
const DAY = 24 * HOUR;
/** Seconds. A list of starts has one this early, as a rule. */
export const OPENING_SECONDS = 60;

/** A line of notes or a row of a table, with its time read at face value. */
export interface ListedTime {
  chapter: Chapter;
  /** The time as it stands in the file. */
  written: string;
  /** Names it in messages: `line 3 ("1.30")`. */
  place: string;
  /** Its time follows a word, as in "John 3:16". */
  isLabel?: boolean;
}

/** What is known of a list, apart from its times. */
export interface ListContext {
  /** The episode's length in seconds. */
  duration?: number;
  /** A spreadsheet may have saved it. */
  isTable?: boolean;
  /** Its header or its layout says what bare numbers count. */
  hasUnit?: boolean;
  /** Its heading calls the times lengths. */
  hasLengths?: boolean;
}

/** Another meaning that a list's times may have. */
export interface Rereading {
  /** Follows "may be" and "were read as". */
  meaning: string;
  starts: number[];
  /** The time that shows it best. */
  example: ListedTime;
  /** Nothing else makes sense. Otherwise the list is refused, with `advice`. */
  isSure: boolean;
  advice?: string;
}

/** `starts` are the times at face value, of which there are two or more. */
type Rereader = (times: ListedTime[], starts: number[], context: ListContext) => Rereading | undefined;

const WRITE_IN_FULL = 'write times as 0:25:10, or as seconds under the header "Start (s)"';

function meanGap(starts: number[]): number {
  return (Math.max(...starts) - Math.min(...starts)) / (starts.length - 1);
}

function fitIn(starts: number[], duration = 0): boolean {
  return Math.max(...starts) < duration;
}

/** The times of a clock. A running order may leave out the seconds, if 18:00 and 18:02 would else be moments apart. */
function onClock(times: ListedTime[], starts: number[], isTable = false): number[] | undefined {
  const hasHours = times.map(({ written }) => /:.*:/.test(written));
  if (hasHours.every(Boolean)) return starts;
  const clock = starts.map((start, n) => (hasHours[n] ? start : start * 60));
  const areOfDay = times.every(({ written }) => /^(0?[6-9]|1\d|2[0-3])(:[0-5]\d){1,2}$/.test(written));
  const areInOrder = clock.every((time, n) => time > (clock[n - 1] ?? 0));
  return isTable && areOfDay && areInOrder && meanGap(clock) < HOUR / 2 ? clock : undefined;
}

/** Editors' timelines and running orders. */
const asTimeline: Rereader = (times, atFaceValue, { duration, isTable }) => {
  const starts = onClock(times, atFaceValue, isTable);
  if (!starts || meanGap(starts) >= HOUR) return undefined;
  const origin = timelineOrigin(Math.min(...starts), Math.max(...starts), OPENING_SECONDS, duration);
  if (!origin) return undefined;
  return {
    meaning: `a clock on which the programme starts at ${formatClock(origin)}`,
    starts: starts.map((start) => Math.max(start - origin, 0)),
    example: times[0]!,
    isSure: true,
  };
};

/** A spreadsheet takes a typed 25:10 for hours and minutes, and saves it as 25:10:00. */
export const asWidenedMinutes: Rereader = (times, starts, { duration, isTable }) => {
  const isWidened = ({ written }: ListedTime): boolean => /^\d+:\d\d:00$/.test(written);
  const overADay = times.filter(({ chapter }) => chapter.start >= DAY);
  const areAll = times.every((time) => time.chapter.start === 0 || isWidened(time));
  const isSuspect =
    (overADay.length > 0 && overADay.every(isWidened)) ||
    (areAll && (duration !== undefined || (isTable && meanGap(starts) >= HOUR / 2)));
  if (!isSuspect || fitIn(starts, duration) || !times.some(isWidened)) return undefined;
  const meant = times.map((time, n) => starts[n]! / (isWidened(time) ? 60 : 1));
  return {
    meaning: 'minutes and seconds that a spreadsheet took for hours',
    starts: meant,
    example: times.findLast(isWidened)!,
    isSure: fitIn(meant, duration),
    advice: "give the episode's length with --duration, or write times as 0:25:10",
  };
};

/** `1.30` for a minute and a half, whole minutes, or a spreadsheet's own numbers, which count days. */
const asLargerUnits: Rereader = (times, starts, { duration = 0, hasUnit }) => {
  const last = Math.max(...starts);
  if (hasUnit || last === 0 || times.some(({ written }) => !/^[\d.,e+-]+$/i.test(written))) return undefined;
  const common = { example: times[starts.indexOf(last)]!, advice: WRITE_IN_FULL };
  const isDotted = times.every(({ written }) => /^\d+([.,][0-5]\d?)?$/.test(written));
  if (last < 1 && !isDotted) {
    const meant = starts.map((days) => Math.round(days * DAY * 100) / 100);
    const isSure = duration ? fitIn(meant, duration) : meanGap(meant) < HOUR / 2;
    return { ...common, meaning: 'fractions of a day, as a spreadsheet stores times', starts: meant, isSure };
  }
  const hasFractions = !starts.every(Number.isInteger);
  // As seconds, the chapters would be moments long, or all lie in the episode's opening.
  const tooShort = isDotted && hasFractions ? meanGap(starts) < 30 : times.length > 2 && meanGap(starts) < 15;
  if (duration ? last * 60 > duration || times.length < 3 : !tooShort) return undefined;
  const meant = starts.map(
    (start) => Math.floor(start) * 60 + Math.round((start % 1) * (isDotted ? 100 : 60)),
  );
  const meaning = isDotted && hasFractions ? 'minutes and seconds' : 'minutes';
  return { ...common, meaning, starts: meant, isSure: fitIn(meant, duration) };
};

/** After 58:10, people write 1:05 for an hour and five minutes. */
const asHoursAndMinutes: Rereader = (times, starts, { duration = Infinity }) => {
  const turn = starts.findIndex((start, n) => start < (starts[n - 1] ?? 0));
  if (turn < 0 || !times.slice(turn).every(({ written }) => /^0?[1-9]:\d\d$/.test(written))) return undefined;
  const meant = starts.map((start, n) => (n < turn ? start : start * 60));
  const gaps = meant.slice(turn).map((start, n) => start - meant[turn + n - 1]!);
  if (!gaps.every((gap) => gap > 0 && gap <= HOUR / 2) || !fitIn(meant, duration)) return undefined;
  return { meaning: 'hours and minutes from there on', starts: meant, example: times[turn]!, isSure: true };
};

/** A track list or a running order gives lengths, which have no zero among them and keep no order. */
const asLengths: Rereader = (times, starts, { duration }) => {
  if (Math.min(...starts) < 5) return undefined;
  const falls = starts.filter((start, n) => start < (starts[n - 1] ?? 0)).length;
  // Each length may have been rounded.
  const addUp = duration !== undefined && Math.abs(sum(starts) - duration) <= times.length;
  if (!addUp && (times.length < 3 || falls < (times.length - 1) / 3)) return undefined;
  return {
    meaning: 'lengths, not starts',
    starts: runningTotals(starts),
    example: times[0]!,
    isSure: addUp,
    advice: 'put lengths under the heading "Durations", or start the list at 00:00',
  };
};

/** The first that applies decides. */
export const REREADERS = [asTimeline, asWidenedMinutes, asLargerUnits, asHoursAndMinutes, asLengths];
