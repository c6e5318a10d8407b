import type { Chapter } from '../../core/chapter.ts';
import { unreadable } from '../../core/chapter-list.ts';
import { SegueError } from '../../core/errors.ts';
import { formatClock, parseClock } from '../../core/time.ts';

/** Chapters are numbered with three digits. */
const MAX_CHAPTERS = 999;
const CHAPTER_COMMENT = /^\s*CHAPTER(\d+)([A-Z]*)\s*=(.*)$/is;

/** Reads `CHAPTER001=` comments, whatever number they start from and in whatever order they come. */
export function parseChapterComments(comments: readonly string[], name: string): Chapter[] {
  const entries = new Map<number, Map<string, string>>();
  for (const comment of comments) {
    const [, number, field = '', value = ''] = CHAPTER_COMMENT.exec(comment) ?? [];
    if (number === undefined) continue;
    const fields = entries.get(Number(number)) ?? new Map<string, string>();
    entries.set(Number(number), fields.set(field.toUpperCase(), value));
  }
  return [...entries].map(([number, fields]) => {
    const start = parseClock(fields.get('') ?? '');
    if (start === undefined) throw unreadable(name, `chapter ${number} has no time such as 00:01:30.000`);
    return { start, title: fields.get('NAME') ?? '', url: fields.get('URL') };
  });
}

export function toChapterComments(chapters: readonly Chapter[]): string[] {
  if (chapters.length > MAX_CHAPTERS) {
    const cause = `Vorbis comments hold ${MAX_CHAPTERS} chapters, and there are ${chapters.length}`;
    throw new SegueError('limit', `${cause}; merge some, or use another format.`);
  }
  return chapters.flatMap(({ start, title, url }, index) => {
    const key = `CHAPTER${String(index + 1).padStart(3, '0')}`;
    const time = formatClock(start, { hours: true, milliseconds: '.' });
    return [`${key}=${time}`, `${key}NAME=${title}`, ...(url ? [`${key}URL=${url}`] : [])];
  });
}
