import type { Chapter } from '../core/chapter.ts';
import { checkCount, MAX_CHAPTERS, tidyList, unreadable } from '../core/chapter-list.ts';
import type { Task } from '../core/task.ts';
import { htmlToText } from '../files/html.ts';
import { hasMistypedTime, readTimestampLine, type TimestampLine } from './timestamp-line.ts';

/** Tags where markup puts them. One that only stands inside a title doesn't count. */
const HTML =
  /^[ \t]*<(?:!doctype|html|p|div|ul|ol|li|h[1-6]|table|br|a)[\s/>]|<(?:br ?\/?|p|li)>\s*[[(]?\d+:\d\d|:\d\d[\])]?<\/\w+>/im;
/** The gap before a time in the middle of a line. */
const BEFORE_A_TIME = /\s(?=[[(]?\d{1,3}:\d\d)/;
const WIDE_TIME = /[\d０-９]{1,2}(?:：[\d０-９]{2})+/g;
/** Longer lines are prose. */
const MAX_LINE_CHARACTERS = 4000;

type Entry = TimestampLine & { index: number };

function findEntries(lines: string[]): Entry[] {
  const entries: Entry[] = [];
  for (const [index, line] of lines.entries()) {
    const entry = /\d/.test(line) && line.length <= MAX_LINE_CHARACTERS ? readTimestampLine(line) : undefined;
    if (entry && entries.push({ ...entry, index }) > MAX_CHAPTERS) break;
  }
  return entries;
}

function linesOf(notes: string): string[] {
  const text = HTML.test(notes) ? htmlToText(notes) : notes;
  // Chinese and Japanese keyboards type wide digits and colons.
  const lines = text.replace(WIDE_TIME, (time) => time.normalize('NFKC')).split(/\r\n?|\n/);
  const entries = findEntries(lines);
  if (entries.length > 1) return lines;
  // Some feeds run the whole list together as one paragraph.
  const pieces = lines.flatMap((line) => line.split(BEFORE_A_TIME));
  const starts = findEntries(pieces).map(({ chapter }) => chapter.start);
  return starts.length >= 3 && starts[0] === 0 && starts.every((start, n) => start > (starts[n - 1] ?? -1))
    ? pieces
    : lines;
}

/** Prose often ends with a time. Such a line counts only where the list is like that, or where it joins the list. */
function inListStyle(entries: Entry[]): Entry[] {
  const leading = entries.filter(({ timeIsLast }) => !timeIsLast);
  if (leading.length * 2 < entries.length) return entries;
  return entries.filter(({ timeIsLast, isLabel, index, chapter }, n) => {
    const [before, after] = [entries[n - 1], entries[n + 1]];
    const follows = before
      ? before.index === index - 1 && before.chapter.start < chapter.start
      : chapter.start === 0;
    const leads =
      after?.index === index + 1 ? chapter.start < after.chapter.start : before !== undefined && !isLabel;
    return !timeIsLast || (follows && leads);
  });
}

/** A new list starts where the times go back after some prose. The longest comes first. */
function findLists(lines: string[]): Entry[][] {
  const lists: Entry[][] = [];
  for (const entry of inListStyle(findEntries(lines))) {
    const last = lists.at(-1)?.at(-1);
    const goesOn =
      last &&
      (entry.chapter.start >= last.chapter.start ||
        !lines
          .slice(last.index + 1, entry.index)
          .join('')
          .trim());
    if (goesOn) lists.at(-1)!.push(entry);
    else lists.push([entry]);
  }
  return lists.sort((a, b) => b.length - a.length);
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

/** The chapters in a file of timestamps or show notes. It refuses where a line would be lost or misread. */
export function parseTimestamps(notes: string, name: string, task: Task): Chapter[] | undefined {
  const lines = linesOf(notes);
  const [list, other] = findLists(lines);
  if (!list || (list.length === 1 && list[0]!.timeIsLast)) return undefined;
  checkCount(list.length, name);
  const quote = (index: number): string => `the line "${lines[index]!.trim().slice(0, 60)}"`;
  if (other) {
    // Viewers' comments hold rival lists that each start at the beginning. Anything else may be one list with a typo.
    const areRivals =
      list.length > other.length && [list, other].every(([first]) => first!.chapter.start < 60);
    const restart = quote(Math.max(list[0]!.index, other[0]!.index));
    const isStray = other.length === 1 && list.length >= 3;
    if (!areRivals && !isStray)
      throw unreadable(name, `the times start again at ${restart}`, 'keep one list');
    const message = `${name} holds timestamps outside its longest list; Segue left them out, from ${quote(other[0]!.index)}.`;
    task.onWarning?.({ code: 'several-lists', message });
  }
  const read = new Set(list.map(({ index }) => index));
  const isNear = (index: number): boolean => index >= list[0]!.index - 2 && index <= list.at(-1)!.index + 2;
  const mistyped = lines.findIndex(
    (line, index) => isNear(index) && !read.has(index) && hasMistypedTime(line),
  );
  if (mistyped >= 0)
    throw unreadable(
      name,
      `${quote(mistyped)} has no time that fits the list`,
      'write it like 01:30 or 1:02:30',
    );
  const early = list.find(({ chapter }, n) => chapter.start < (list[n - 1]?.chapter.start ?? 0));
  if (early) {
    const message = `The times in ${name} go back at ${quote(early.index)}, so they were sorted; check it for a typo.`;
    task.onWarning?.({ code: 'chapters-reordered', message });
  }
  return toChapters(list, lines);
}

/** The longest list of timestamps in show notes, plain or HTML. It is empty unless they hold two or more. */
export function findTimestamps(notes: string): Chapter[] {
  const lines = linesOf(notes);
  const [list = []] = findLists(lines);
  try {
    return list.length < 2 ? [] : tidyList({ chapters: toChapters(list, lines) }, 'the notes').chapters;
  } catch {
    return [];
  }
}
