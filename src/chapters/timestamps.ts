import type { Chapter } from '../core/chapter.ts';
import { checkCount, tidyList, unreadable } from '../core/chapter-list.ts';
import { SegueError } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import type { ParseOptions } from '../core/text.ts';
import { parseClock } from '../core/time.ts';
import { htmlToText } from '../files/html.ts';
import { judgeTimes } from './judge.ts';
import { isRoundHour, mentionAt } from './mentions.ts';
import { hasMistypedTime, hasStandInForTime } from './timestamp-line.ts';
import {
  type Entry,
  findEntries,
  findLists,
  lineAbove,
  MAX_LINE_CHARACTERS,
  opensAtStart,
} from './timestamp-lists.ts';

/** Tags where markup puts them. One that only stands inside a title doesn't count. */
const HTML =
  /^[ \t]*<(?:!doctype|html|p|div|ul|ol|li|h[1-6]|table|br|a)[\s/>]|<(?:br ?\/?|p|li)>\s*[[(]?\d+:\d\d|:\d\d[\])]?<\/\w+>/im;
/** The gap before a time in the middle of a line. */
const BEFORE_A_TIME = /\s(?=[[(]?\d{1,3}:\d\d)/;
const WIDE_TIME = /[\d０-９]{1,2}(?:：[\d０-９]{2})+/g;
/** Broadcasters write the first minute's times as ":45". */
const SECONDS_ONLY = /(?<=^[-*•[( ]{0,3}):[0-5]\d\b/gm;
const ANY_TIME = /(?<![\d:])\d{1,3}(?::\d\d){1,2}/;
const LENGTHS_HEADING = /^\W*(?:\p{L}+ ){0,3}\(?(?:durations?|lengths?|run(?:ning)? ?times?|dauer)\W*$/iu;
/** Characters. A time further into a description is not the line's own. */
const FEW_WORDS = 16;

function linesOf(notes: string): string[] {
  const text = HTML.test(notes) ? htmlToText(notes) : notes;
  // Chinese and Japanese keyboards type wide digits and colons.
  const lines = text
    .replace(WIDE_TIME, (time) => time.normalize('NFKC'))
    .replaceAll('\u00a0', ' ')
    .replace(SECONDS_ONLY, '0$&')
    .split(/\r\n?|\n/);
  const entries = findEntries(lines);
  if (entries.length > 1) return lines;
  // Some feeds run the whole list together as one paragraph.
  const pieces = lines.flatMap((line) => line.split(BEFORE_A_TIME));
  const starts = findEntries(pieces).map(({ chapter }) => chapter.start);
  return starts.length >= 3 && starts[0] === 0 && starts.every((start, n) => start > (starts[n - 1] ?? -1))
    ? pieces
    : lines;
}

function toChapters(list: Entry[], lines: string[]): Chapter[] {
  const hasRanges = list.filter(({ asRange }) => asRange).length * 2 >= list.length;
  const chapters = list.map(({ chapter, asRange }, n) => {
    const fits =
      asRange?.end !== undefined &&
      asRange.end > chapter.start &&
      asRange.end <= (list[n + 1]?.chapter.start ?? 0);
    return ((hasRanges || fits) && asRange) || chapter;
  });
  if (chapters.some(({ title }) => title)) return chapters;
  // Each time stands by itself. Its title is under it, unless the last has none there and all have one above.
  const gaps = [{ index: -1 }, ...list].map(({ index }, n) => lines.slice(index + 1, list[n]?.index));
  const above = gaps.slice(0, -1).map((gap) => gap.findLast((line) => line.trim()));
  const under = gaps.slice(1).map((gap) => gap.find((line) => line.trim()));
  const titles = under.at(-1) === undefined && above.every(Boolean) ? above : under;
  return chapters.map((chapter, n) => ({ ...chapter, title: titles[n] ?? '' }));
}

function quote(lines: string[], index: number): string {
  return `the line "${lines[index]!.trim().slice(0, 60)}"`;
}

/** Whether a line has a time of its own that belongs between two chapters. */
function holdsTimeBetween(line: string, before: Entry, after: Entry, reach: number): boolean {
  const match = ANY_TIME.exec(line);
  const time = match ? parseClock(match[0]) : undefined;
  if (!match || time === undefined || time <= before.chapter.start || time >= after.chapter.start)
    return false;
  return match.index <= reach && (match.index <= 'from '.length || !mentionAt(line, match.index, match[0]));
}

/** Whether the line under a list is a word or two, a later time, and a title. */
function goesOnFrom(line: string, last: Entry): boolean {
  const match = ANY_TIME.exec(line);
  if (!match || match.index > FEW_WORDS || mentionAt(line, match.index, match[0])) return false;
  return (
    (parseClock(match[0]) ?? 0) > last.chapter.start &&
    /^\W+\p{Lu}/u.test(line.slice(match.index + match[0].length))
  );
}

/** The index of a line that was meant for the list and isn't in it, or -1. */
function findLostLine(list: Entry[], entries: Entry[], lines: string[]): number {
  const understood = new Set(
    [...list, ...entries.filter(({ mention }) => mention)].map(({ index }) => index),
  );
  const [first, last] = [list[0]!.index, list.at(-1)!.index];
  // Where chapters have descriptions, those may open with a number or mention a time.
  const isBare = lines.slice(first, last).filter((line) => line.trim()).length < 2 * list.length - 1;
  let next = 0;
  return lines.findIndex((line, index) => {
    while (index > (list[next]?.index ?? Infinity)) next++;
    if (index < first - 2 || index > last + 2 || understood.has(index) || line.length > MAX_LINE_CHARACTERS)
      return false;
    const [before, after] = [list[next - 1], list[next]];
    if (hasMistypedTime(line)) return true;
    if (!after && isBare && index === last + 1) return goesOnFrom(line, list.at(-1)!);
    if (!before || !after || !before.chapter.title) return false;
    return (
      (isBare && hasStandInForTime(line)) ||
      holdsTimeBetween(line, before, after, isBare ? Infinity : FEW_WORDS)
    );
  });
}

/** Refuses, or warns, where lines with times are left out of the list. */
function checkLeftOut(
  [list, other]: [Entry[], Entry[]?],
  entries: Entry[],
  lines: string[],
  name: string,
  task: Task,
): void {
  if (other) {
    // Viewers' comments hold rival lists that each start at the beginning. Anything else may be one list with a typo.
    const areRivals = list.length > other.length && opensAtStart(list) && opensAtStart(other);
    const isStray = other.length === 1 && list.length >= 3;
    const isSchedule = opensAtStart(list) && other.every(({ written }) => isRoundHour(written));
    const restart = quote(lines, Math.max(list[0]!.index, other[0]!.index));
    if (!areRivals && !isStray && !isSchedule)
      throw unreadable(name, `the times start again at ${restart}`, 'keep one list');
    const message = `${name} holds timestamps outside its list of chapters; Segue left them out, from ${quote(lines, other[0]!.index)}.`;
    task.onWarning?.({ code: 'several-lists', message });
    if (isSchedule) for (const entry of other) entry.mention = 'sure';
  }
  const lost = findLostLine(list, entries, lines);
  if (lost >= 0) {
    throw unreadable(
      name,
      `${quote(lines, lost)} has no time that fits the list`,
      'start it with one like 01:30 or 1:02:30',
    );
  }
  const kept = new Set(list);
  const mention = entries.find(
    (entry) =>
      entry.mention &&
      !kept.has(entry) &&
      entry.index > list[0]!.index &&
      entry.index <= list.at(-1)!.index + 1,
  );
  if (!mention) return;
  const message = `Segue took ${quote(lines, mention.index)} in ${name} for a time of day or a verse, and left it out.`;
  task.onWarning?.({ code: 'time-left-out', message });
}

/** `fewest` is how many timestamps make a list. */
function readList(notes: string, name: string, options: ParseOptions, fewest: number): Chapter[] | undefined {
  const lines = linesOf(notes);
  const entries = findEntries(lines);
  const [list = [], other] = findLists(entries, lines, options.duration);
  if (list.length < (list[0]?.timeIsLast ? 2 : fewest)) return undefined;
  checkCount(list.length, name);
  checkLeftOut([list, other], entries, lines, name, options);
  const times = toChapters(list, lines).map((chapter, n) => ({
    ...list[n]!,
    chapter,
    place: quote(lines, list[n]!.index),
  }));
  const hasLengths =
    LENGTHS_HEADING.test(lineAbove(lines, list[0]!).slice(0, 80)) && list[0]!.chapter.start > 0;
  return judgeTimes(times, name, { ...options, hasLengths });
}

/** The chapters in a file of timestamps or show notes. It refuses where a line would be lost or misread. */
export function parseTimestamps(notes: string, name: string, options: ParseOptions): Chapter[] | undefined {
  const chapters = readList(notes, name, options, 1);
  if (chapters) return chapters;
  const lines = linesOf(notes);
  const entries = findEntries(lines);
  const mention = entries.find((entry) => entry.mention || isRoundHour(entry.written));
  if (!mention) return undefined;
  const cause = `it has no timestamps, only times of day or verses, as on ${quote(lines, mention.index)}`;
  throw unreadable(name, cause, 'give lines such as "00:00 Welcome"');
}

/** As `parseTimestamps`, for notes that need have no list: it takes two timestamps, and a refusal is only a warning. */
export function findTimestamps(notes: string, name = 'the notes', options: ParseOptions = {}): Chapter[] {
  try {
    return tidyList({ chapters: readList(notes, name, options, 2) ?? [] }, name).chapters;
  } catch (error) {
    if (!(error instanceof SegueError)) throw error;
    options.onWarning?.({ code: 'published-chapters-unused', message: error.message });
    return [];
  }
}
