import type { Chapter, ChapterList } from '../core/chapter.ts';
import { requireTimes, tidyList, withEnds } from '../core/chapter-list.ts';
import { SegueError } from '../core/errors.ts';
import { formatClock } from '../core/time.ts';

/** Gives each chapter its end, and refuses a list that can't be that of this audio. */
export function placeChapters(
  list: ChapterList,
  media: string,
  duration = list.duration,
): (Chapter & { end: number })[] {
  requireTimes(list, 'a media file');
  const { chapters } = tidyList(list, 'the list');
  const late = chapters.find(({ start }) => duration !== undefined && start >= duration);
  if (late) {
    const cause = `"${late.title}" starts at ${formatClock(late.start)}, but ${media} ends at ${formatClock(duration!)}`;
    throw new SegueError('input', `${cause}; check that the chapters belong to this audio.`);
  }
  const shown = withEnds({ chapters, duration });
  const twin = shown.find(({ start }, index) => start === shown[index - 1]?.start);
  if (twin) {
    throw new SegueError(
      'input',
      `Two chapters for ${media} start at ${formatClock(twin.start)}; move or remove one.`,
    );
  }
  const hidden = chapters.flatMap((chapter, index) =>
    chapter.hidden
      ? { ...chapter, end: chapter.end ?? chapters[index + 1]?.start ?? duration ?? chapter.start }
      : [],
  );
  return [...shown, ...hidden].sort((a, b) => a.start - b.start);
}
