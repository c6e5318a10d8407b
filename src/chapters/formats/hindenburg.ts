import { unreadable } from '../../core/chapter-list.ts';
import { parseClock } from '../../core/time.ts';
import type { ChapterReader } from '../format.ts';
import { xmlElements } from '../markup.ts';

/** The chapter markers of a Hindenburg session. */
export const hindenburg: ChapterReader = {
  read(text, name) {
    if (!/^\s*</.test(text) || !/<markers[\s>]/i.test(text)) return undefined;
    const markers = xmlElements(text, name).filter(
      (element) => element.name === 'marker' && element.attributes.type?.toLowerCase() === 'chapter',
    );
    const chapters = markers.map(({ attributes: { time = '0', name: title = '', url } }) => {
      const start = parseClock(time);
      if (start === undefined) throw unreadable(name, `the marker "${title}" has no time such as 01:30.000`);
      return { start, title, url };
    });
    return { chapters };
  },
};
