import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils';
import type { Chapter, ChapterList } from './chapter.ts';
import { SegueError } from './errors.ts';
import type { Task } from './task.ts';
import { withoutColours } from './text.ts';
import { roundToMillisecond } from './time.ts';

export const MAX_CHAPTERS = 10_000;
/** ID3 counts milliseconds in 32 bits, which reach a little further. */
const MAX_HOURS = 1000;

/** The error for chapters in `name` that can't be read. `advice` is the next step. */
export function unreadable(name: string, cause: string, advice = 'correct it and try again'): SegueError {
  return new SegueError('input', `Can't read the chapters in ${name}: ${cause}; ${advice}.`);
}

export function checkCount(count: number, name: string): void {
  if (count <= MAX_CHAPTERS) return;
  throw new SegueError('limit', `There are over ${MAX_CHAPTERS} chapters in ${name}; divide them up first.`);
}

function isTime(seconds: number): boolean {
  return seconds >= 0 && seconds <= MAX_HOURS * 3600;
}

function isShare(value: number | undefined): value is number {
  return value !== undefined && value >= 0 && value <= 1;
}

/** Checks a list from outside, and returns it in order, in whole milliseconds and without empty fields. */
export function tidyList(list: ChapterList, name: string): ChapterList {
  if (!Array.isArray(list.chapters)) {
    throw new SegueError('usage', 'A list of chapters is an object; give `{ chapters: [...] }`.');
  }
  checkCount(list.chapters.length, name);
  const chapters = list.chapters.map((chapter, index): Chapter => {
    const { start, end, title, kind, summary, keywords, url, image, hidden, confidence, titleConfidence } =
      chapter;
    if (!isTime(start)) {
      const cause = `Chapter ${index + 1} in ${name} starts at ${start} s`;
      throw new SegueError('input', `${cause}; give a time between 0 and ${MAX_HOURS} hours.`);
    }
    const hasEnd = end !== undefined && isTime(end) && roundToMillisecond(end) > roundToMillisecond(start);
    return {
      start: roundToMillisecond(start),
      ...(hasEnd && { end: roundToMillisecond(end) }),
      title: oneLine(title),
      ...(kind && { kind }),
      ...(summary && { summary: oneLine(summary) }),
      ...(keywords?.length ? { keywords: keywords.map(oneLine) } : {}),
      ...(url && { url: oneLine(url) }),
      ...(image && { image: oneLine(image) }),
      ...(hidden && { hidden }),
      ...(isShare(confidence) && { confidence: Number(confidence.toFixed(3)) }),
      ...(isShare(titleConfidence) && { titleConfidence: Number(titleConfidence.toFixed(3)) }),
    };
  });
  const { duration, generated, inReview, untimed } = list;
  const leftOut = list.leftOut
    ?.filter(({ start, confidence }) => isTime(start) && isShare(confidence))
    .map(({ start, confidence }) => ({
      start: roundToMillisecond(start),
      confidence: Number(confidence.toFixed(3)),
    }));
  return {
    chapters: chapters.sort((a, b) => a.start - b.start),
    ...(leftOut?.length ? { leftOut } : {}),
    ...(duration && isTime(duration) ? { duration: roundToMillisecond(duration) } : {}),
    ...(generated && { generated }),
    ...(inReview && { inReview }),
    ...(untimed && { untimed }),
  };
}

/** No format's syntax can be broken by a line end or a control character that is not there. */
function oneLine(text: string): string {
  return withoutColours(text)
    .replace(/[\p{Cc}\u2028\u2029\ufeff\ufffe\uffff]+/gu, ' ')
    .replace(/\p{Cs}/gu, '\ufffd')
    .trim();
}

/** The chapters that a player lists. */
export function visible(list: ChapterList): Chapter[] {
  return list.chapters.filter((chapter) => !chapter.hidden);
}

/** The visible chapters, each with an end that passes neither the next start nor the episode's end. */
export function withEnds(list: ChapterList): (Chapter & { end: number })[] {
  return visible(list).map((chapter, index, all) => {
    const limit = all[index + 1]?.start ?? list.duration;
    const end = Math.min(chapter.end ?? limit ?? chapter.start, limit ?? Number.POSITIVE_INFINITY);
    return { ...chapter, end: Math.max(end, chapter.start) };
  });
}

/** For formats in which every chapter must end after it starts. */
export function withClosedEnds(list: ChapterList, task: Task): (Chapter & { end: number })[] {
  const chapters = withEnds(list);
  const last = chapters.at(-1);
  if (!last || last.end > last.start) return chapters;
  const message =
    "The episode's length is not known, so the last chapter ends after one second; give it with --duration.";
  task.onWarning?.({ code: 'unknown-end', message });
  return chapters.with(-1, { ...last, end: last.start + 1 });
}

/** Stored beside generated chapters. Any edit, in any program, makes it stop matching. */
export function fingerprint(chapters: readonly Chapter[]): string {
  const fields = chapters.map((c) => [c.start, c.end, c.title, c.kind, c.summary, c.url, c.image, c.hidden]);
  return bytesToHex(sha256(utf8ToBytes(JSON.stringify(fields)))).slice(0, 16);
}

export function requireTimes(list: ChapterList, target: string): void {
  if (!list.untimed) return;
  const advice = 'give the audio as well, or use the text format';
  throw new SegueError('input', `The transcript has no times, which ${target} needs; ${advice}.`);
}

/** Such as `3 chapters ("Welcome", "News", "Letters")`. */
export function describeChapters(chapters: readonly Chapter[]): string {
  const titles = chapters.slice(0, 3).map(({ title }) => JSON.stringify(title.slice(0, 40)));
  const count = `${chapters.length} chapter${chapters.length === 1 ? '' : 's'}`;
  return chapters.length ? `${count} (${titles.join(', ')}${chapters.length > 3 ? ', …' : ''})` : count;
}
