import type { Chapter, ChapterList } from '../core/chapter.ts';
import { describeChapters, visible } from '../core/chapter-list.ts';
import type { Task } from '../core/task.ts';

/** Seconds between a chapter's end and what follows it that make a gap, and not a rounding. */
const GAP = 1;

/** Gives a warning for each kind of thing in `wanted` that is missing from the chapters `held` in `path`. */
export function warnOfLosses(
  wanted: ChapterList,
  held: Chapter[],
  container: string,
  path: string,
  task: Task,
): void {
  const shown = visible(wanted);
  const heldAt = new Map(visible({ chapters: held }).map((chapter) => [chapter.start, chapter]));
  const lacking = (field: keyof Chapter): Chapter[] =>
    shown.filter((chapter) => chapter[field] && !heldAt.get(chapter.start)?.[field]);
  const early = new Set(
    shown.filter(
      ({ end = Infinity }, index) => end < (shown[index + 1]?.start ?? wanted.duration ?? 0) - GAP,
    ),
  );
  const hidden = wanted.chapters.filter((chapter) => chapter.hidden);
  const names = new Set(held.map(({ start, title }) => `${start} ${title}`));
  const losses: [code: string, what: string, chapters: Chapter[]][] = [
    ['links-dropped', 'the links of', lacking('url')],
    ['pictures-dropped', 'the pictures of', lacking('image')],
    ['ends-dropped', 'the early ends of', lacking('end').filter((chapter) => early.has(chapter))],
    ['hidden-dropped', 'the hidden', hidden.filter(({ start, title }) => !names.has(`${start} ${title}`))],
  ];
  for (const [code, what, chapters] of losses) {
    if (chapters.length === 0) continue;
    const message = `${path} is without ${what} ${describeChapters(chapters)}, which Segue can't store in ${container}; publish them in JSON chapters.`;
    task.onWarning?.({ code, message });
  }
}
