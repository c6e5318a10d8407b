import { MAX_CHAPTERS } from '../core/chapter-list.ts';
import { headsSchedule, isRoundHour, type Mention, mentionAt } from './mentions.ts';
import { OPENING_SECONDS } from './rereadings.ts';
import { readTimestampLine, type TimestampLine } from './timestamp-line.ts';

/** Longer lines are prose. */
export const MAX_LINE_CHARACTERS = 4000;

export type Entry = TimestampLine & { index: number; mention?: Mention };

/** Every line that starts or ends with a time. */
export function findEntries(lines: string[]): Entry[] {
  const entries: Entry[] = [];
  for (const [index, line] of lines.entries()) {
    const entry = /\d/.test(line) && line.length <= MAX_LINE_CHARACTERS ? readTimestampLine(line) : undefined;
    if (!entry) continue;
    const { written, timeIsLast } = entry;
    const mention = mentionAt(line, timeIsLast ? line.lastIndexOf(written) : line.indexOf(written), written);
    if (entries.push({ ...entry, index, mention }) > MAX_CHAPTERS) break;
  }
  return entries;
}

/** Splits entries into runs. `carriesOn` also gets the lines of prose between the two. */
function runsOf(
  entries: Entry[],
  lines: string[],
  carriesOn: (prose: string[], last: Entry, entry: Entry) => boolean,
): Entry[][] {
  const runs: Entry[][] = [];
  for (const [n, entry] of entries.entries()) {
    const last = entries[n - 1];
    const prose = last ? lines.slice(last.index + 1, entry.index).filter((line) => line.trim()) : [];
    if (last && carriesOn(prose, last, entry)) runs.at(-1)!.push(entry);
    else runs.push([entry]);
  }
  return runs;
}

export function lineAbove(lines: string[], { index }: Entry): string {
  return lines.slice(Math.max(0, index - 3), index).findLast((line) => line.trim()) ?? '';
}

/** Chapters fall on any second, so a list of such that ends in a block of quarter hours has run into a schedule. */
function turnsRound(block: Entry[], entries: Entry[]): boolean {
  if (block.length < 2 || block.at(-1) !== entries.at(-1)) return false;
  const isQuarter = ({ chapter }: Entry): boolean => chapter.start % 15 === 0;
  const earlier = entries.slice(1, -block.length);
  return block.every(isQuarter) && earlier.filter(isQuarter).length < earlier.length / 2;
}

/** A block of round hours is a schedule if its heading says so, or if the episode is over by then. */
function markSchedules(entries: Entry[], lines: string[], duration = Infinity): void {
  for (const block of runsOf(entries, lines, (prose) => prose.length === 0)) {
    const end = block.findIndex(({ written, mention }) => !mention && !isRoundHour(written));
    const hours = end < 0 ? block : block.slice(0, end);
    // Later times that are no round hours show that these are chapters too.
    if (end >= 0 && !opensAtStart(block.slice(end))) continue;
    const isLate = hours.every(({ chapter }) => chapter.start >= duration);
    if (isLate || headsSchedule(lineAbove(lines, block[0]!)) || turnsRound(hours, entries)) {
      for (const entry of hours) entry.mention = 'sure';
    }
  }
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

/** What reads like a time of day or a verse is a chapter after all where it has the list's form and keeps its order. */
function withFittingMentions(plain: Entry[], entries: Entry[]): Entry[] {
  const kept: Entry[] = [];
  let next = 0;
  for (const entry of entries) {
    const [before, after] = [kept.at(-1), plain[next]];
    if (entry === after) {
      kept.push(plain[next++]!);
    } else if (entry.mention && before && before.timeIsLast === entry.timeIsLast) {
      const isInside = after !== undefined && entry.chapter.start < after.chapter.start;
      const touches = entry.mention === 'likely' && entry.index === before.index + 1;
      const fits = before.isLabel === entry.isLabel && before.chapter.start < entry.chapter.start;
      if (fits && (isInside || touches)) kept.push(entry);
    }
  }
  return kept;
}

export function opensAtStart(list: Entry[]): boolean {
  return list[0]!.chapter.start < OPENING_SECONDS;
}

/** A new list starts where the times go back after some prose. The likeliest list of chapters comes first. */
export function findLists(entries: Entry[], lines: string[], duration?: number): Entry[][] {
  markSchedules(entries, lines, duration);
  const listed = withFittingMentions(inListStyle(entries.filter(({ mention }) => !mention)), entries);
  const weight = (list: Entry[]): number =>
    list.every(({ written }) => isRoundHour(written)) ? 1.5 : list.length;
  return runsOf(
    listed,
    lines,
    (prose, last, entry) =>
      entry.chapter.start >= last.chapter.start ||
      (prose.length === 0 &&
        !(entry.chapter.start === 0 && isRoundHour(last.written) && entry.index > last.index + 1)),
  ).sort((a, b) => weight(b) - weight(a));
}
