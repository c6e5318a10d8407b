import { formatClock, parseClock } from '../../core/time.ts';
import type { ChapterFormat } from '../format.ts';
import { visible } from '../list.ts';

/** `00:00 Title` lines. */
export const text: ChapterFormat = {
  name: 'text',
  description: 'A timestamp and a title on each line',
  extension: '.txt',
  mediaType: 'text/plain',
  holdsUntimed: true,
  read(source) {
    const lines = [...source.matchAll(/^([\d:.]+) (.*)$/gm)];
    const chapters = lines.map(([, time, title]) => ({ start: parseClock(time!) ?? 0, title: title! }));
    return chapters.length ? { chapters } : undefined;
  },
  write(list) {
    const chapters = visible(list);
    const last = chapters.at(-1);
    const length = list.duration ?? last?.end ?? last?.start ?? 0;
    const hours = (last?.start ?? 0) >= 3600;
    const place = (start: number): string =>
      list.untimed
        ? `${Math.floor((100 * start) / (length || 1))}%`.padStart(4)
        : formatClock(start, { hours });
    return chapters.map(({ start, title }) => `${`${place(start)} ${title}`.trimEnd()}\n`).join('');
  },
};
