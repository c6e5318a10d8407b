import type { Chapter } from '../core/chapter.ts';
import { describeChapters } from '../core/chapter-list.ts';
import { firstAtLeast } from '../core/search.ts';
import type { Task } from '../core/task.ts';
import type { Embedded, EmbeddedChapter } from './container.ts';

/** Seconds by which a start may move in a format that rounds it. */
const SAME_START = 1;

/** The chapter that takes the place of `old`: by its title, else by its start, else the one that plays at its middle. */
function heirOf(old: Chapter, oldEnd: number, chapters: Chapter[], starts: number[]): Chapter | undefined {
  const distance = ({ start }: Chapter): number => Math.abs(start - old.start);
  const nearest = (some: Chapter[]): Chapter | undefined => some.sort((a, b) => distance(a) - distance(b))[0];
  const middle = Number.isFinite(oldEnd) ? (old.start + oldEnd) / 2 : Infinity;
  return (
    nearest(chapters.filter(({ title }) => title && title === old.title)) ??
    nearest(chapters.filter((chapter) => distance(chapter) <= SAME_START)) ??
    chapters[Math.max(0, firstAtLeast(starts, middle) - 1)]
  );
}

/** `chapters`, with what other programs wrote about the `old` ones whose places they take. */
export function inheritForeignFields(old: Embedded, chapters: Chapter[], path: string, task: Task): Embedded {
  const heirs: EmbeddedChapter[] = chapters.map((chapter) => ({ ...chapter }));
  const starts = heirs.map(({ start }) => start);
  const earlier = old.chapters.toSorted((a, b) => a.start - b.start);
  const claims = earlier.flatMap((chapter, index) => {
    if (!chapter.foreign?.length) return [];
    const heir: EmbeddedChapter | undefined = heirOf(
      chapter,
      chapter.end ?? earlier[index + 1]?.start ?? Infinity,
      heirs,
      starts,
    );
    return { chapter, heir, distance: Math.abs((heir?.start ?? 0) - chapter.start) };
  });
  // A chapter holds one field of most kinds, so where chapters were merged, the nearest one's stay.
  const orphans: Chapter[] = [];
  for (const { chapter, heir } of claims.sort((a, b) => a.distance - b.distance)) {
    const taken = new Set(heir?.foreign?.map(({ id }) => id));
    const fields = heir ? chapter.foreign!.filter(({ id }) => !taken.has(id)) : [];
    if (heir) heir.foreign = [...(heir.foreign ?? []), ...fields];
    if (fields.length < chapter.foreign!.length) orphans.push(chapter);
  }
  if (orphans.length > 0) {
    const message = `Another program's notes on ${describeChapters(orphans)} in ${path} have no chapter left to go to, and are dropped.`;
    task.onWarning?.({ code: 'fields-dropped', message });
  }
  return { chapters: heirs, foreign: old.foreign };
}
