import type { Chapter } from '../core/chapter.ts';
import { formatClock, parseClock } from '../core/time.ts';
import { mentionAt } from './mentions.ts';

const CLOCK = String.raw`\d{1,4}(?::\d\d?){1,2}(?:[.,]\d{1,6})?`;
const IN_UNITS = String.raw`(?:\d{1,3}h ?)?\d{1,3}m ?\d\d?s|\d{1,3}h\d\d?m`;
/** A time that a letter cuts short, as in "10:3O" and "1:02:O5", is mistyped. */
const TIME = String.raw`(${CLOCK}|${IN_UNITS})(?!\d|[:.]\d|(?<=:\d)[OlI]|:[OlI][\dO]\b)(?:-?ish\b)?`;
/** A bullet or an emoji, a number in a list, and opening brackets or Markdown. */
const OPENING = String.raw`[^\p{L}\p{N}]{0,12}(?:(?:chapter )?\d{1,4}[.):]?\s[^\p{L}\p{N}]{0,8})?`;
const ROUGHLY = String.raw`(?:(?:ca?|circa|approx|about|around|etwa)\.? ?)?`;
/** Closing brackets or Markdown, and the target of a Markdown link. */
const CLOSING = String.raw`[\])*_\x60]{0,4}(?:\(https?:\S{1,500}?\)[)*_]{0,3})?`;
/** Between a time and its title: a mark that touches the time, or one that stands alone. */
const SEPARATOR = /^(?:[:,;|–—.-](?![:-])|\s*(?:[-–—:|•·→]|->)\s)/;

const LEADING = new RegExp(`^${OPENING}${ROUGHLY}${TIME}${CLOSING}(.*)$`, 'iu');
const TRAILING = new RegExp(`(?:^|[\\s([*–—,;|-])${TIME}${CLOSING}$`, 'iu');
const RANGE_END = new RegExp(`^(?:\\s*(?:[-–—]|-->|to)\\s*|\\t)[[(]?${TIME}${CLOSING}(.*)$`, 'iu');
/** Letters that look like digits, another mark than a colon, or a space beside it. A date is none. */
const NEARLY_A_TIME = new RegExp(
  String.raw`^${OPENING}(?=.{0,4}\d)([\dOolI]{1,4}(?:[.;'’]| ?:+ ?)[\dOolI]{2}|\d\p{L}:\d\d)(?!\.\d{4}|\p{Ll}{3})`,
  'u',
);
/** Digits in another pattern, minutes in words, or a time that is still to be filled in. */
const IN_PLACE_OF_A_TIME =
  /^\W{0,3}(?:(?:\D{0,2}\d){3}|\d{1,3} ?m(?:in\w*)?\b|[\d?x]{1,2}:[\d?x]{1,2}|TB[ACD]\b)/i;

/** A line of a list of timestamps. */
export interface TimestampLine {
  chapter: Chapter;
  /** Its time, as it stands in the line. */
  written: string;
  /** The chapter, if two times are its start and end, and neither is part of its title. */
  asRange?: Chapter;
  timeIsLast?: boolean;
  /** It reads like "Length: 52:10" or "Live at 19:30". */
  isLabel?: boolean;
}

function parseTime(text: string): number | undefined {
  const count = (unit: string): number => Number(new RegExp(`(\\d+)${unit}`, 'i').exec(text)?.[1] ?? 0);
  return text.includes(':') ? parseClock(text) : count('h') * 3600 + count('m') * 60 + count('s');
}

/** A link may follow the title in angle brackets, as mp4chaps has it. Markdown may link it or make it bold. */
function titleAndLink(rest: string): Pick<Chapter, 'title' | 'url'> {
  const text = rest
    .replace(SEPARATOR, '')
    .trim()
    .replace(/^(?:\*\*)?((?:\\.|[^*\\])+)\*\*$/, (_, bold) => bold.replace(/\\([!-/:-@[-`{-~])/g, '$1'));
  const link = /^(.*)<(https?:[^\s<>]+)>$/.exec(text) ?? /^\[([^\]]+)\]\((https?:\S+)\)$/.exec(text);
  return { title: link?.[1] ?? text, url: link?.[2] };
}

function readLeading(line: string): TimestampLine | undefined {
  const [, time, rest = ''] = LEADING.exec(line) ?? [];
  const start = time === undefined ? undefined : parseTime(time);
  if (start === undefined) return undefined;
  const [, endTime, afterEnd = ''] = RANGE_END.exec(rest) ?? [];
  return {
    chapter: { start, ...titleAndLink(rest) },
    written: time!,
    asRange:
      endTime === undefined ? undefined : { start, end: parseTime(endTime), ...titleAndLink(afterEnd) },
  };
}

function splitOffLastTime(text: string): (Chapter & { before: string; written: string }) | undefined {
  const match = TRAILING.exec(text);
  const start = match ? parseTime(match[1]!) : undefined;
  if (!match || start === undefined) return undefined;
  const before = text.slice(0, match.index);
  const title = before.replace(/^(?:[-*•]|\d{1,3}[.)])\s/, '').replace(/[\s([*–—:|@,;-]{1,8}$/, '');
  return { start, title, before, written: match[1]! };
}

function readTrailing(line: string): TimestampLine | undefined {
  const last = splitOffLastTime(line);
  if (!last) return undefined;
  const first = splitOffLastTime(last.title.replace(/ to$/, ''));
  return {
    chapter: { start: last.start, title: last.title },
    asRange:
      first && first.start < last.start
        ? { start: first.start, end: last.start, title: first.title }
        : undefined,
    written: last.written,
    timeIsLast: true,
    isLabel: /[:\p{L}]$/u.test(last.before),
  };
}

/** Reads a line that starts or ends with a time. */
export function readTimestampLine(line: string): TimestampLine | undefined {
  return readLeading(line.trim()) ?? readTrailing(line.trim());
}

/** Whether a line that can't be read was probably meant to start with a time. */
export function hasMistypedTime(line: string): boolean {
  const written = NEARLY_A_TIME.exec(line.trim())?.[1];
  return written !== undefined && !mentionAt(line, line.indexOf(written), written);
}

/** Whether a line between two of a list opens with something that stands for a time. */
export function hasStandInForTime(line: string): boolean {
  return IN_PLACE_OF_A_TIME.test(line.trim());
}

export function writeTimestampLine({ start, title }: Chapter, hours = false): string {
  // A title that starts like a separator gets a real one in front.
  const text = SEPARATOR.test(` ${title}`) || RANGE_END.test(` ${title}`) ? `- ${title}` : title;
  return `${formatClock(start, { hours })} ${text}`.trimEnd();
}
