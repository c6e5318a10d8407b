import { escapeUTF8 } from 'entities/escape';
import type { ChapterList } from '../../core/chapter.ts';
import { unreadable, visible } from '../../core/chapter-list.ts';
import { formatClock, parseClock } from '../../core/time.ts';
import { type ChapterFormat, type ChapterReader, joinLines } from '../format.ts';
import { xmlElements } from '../markup.ts';

const NAMESPACE = 'http://podlove.org/simple-chapters';

/** The `psc:chapters` element, as it goes into a feed's item. */
export function podloveElement(list: ChapterList): string {
  const chapters = visible(list).map(({ start, title, url, image }) => {
    const time = formatClock(start, { hours: true, milliseconds: '.' });
    const attributes = Object.entries({ start: time, title, href: url, image }).flatMap(([key, value]) =>
      value === undefined ? [] : `${key}="${escapeUTF8(value)}"`,
    );
    return `  <psc:chapter ${attributes.join(' ')}/>`;
  });
  return [`<psc:chapters xmlns:psc="${NAMESPACE}" version="1.2">`, ...chapters, '</psc:chapters>'].join('\n');
}

/** Podlove Simple Chapters. */
export const podlove: ChapterFormat & ChapterReader = {
  name: 'podlove',
  description: 'Podlove Simple Chapters',
  extension: '.xml',
  mediaType: 'application/xml',
  read(text, name) {
    if (!/^\s*</.test(text) || !/<(\w{1,40}:)?chapters[\s/>]/i.test(text)) return undefined;
    // An element that was copied out of a feed has left its namespace behind.
    const elements = xmlElements(text, name).filter(({ namespace = NAMESPACE }) =>
      namespace.includes('podlove.org/simple-chapters'),
    );
    const lists = elements.filter((element) => element.name === 'chapters').length;
    if (lists > 1) throw unreadable(name, `it holds the lists of ${lists} episodes`, 'save one by itself');
    const entries = elements.filter((element) => element.name === 'chapter');
    const chapters = entries.map(({ attributes: { start: time = '', title = '', href, image } }, index) => {
      const start = parseClock(time);
      if (start === undefined)
        throw unreadable(name, `chapter ${index + 1} has no start such as 00:01:30.000`);
      return { start, title, url: href, image };
    });
    return chapters.length ? { chapters } : undefined;
  },
  write: (list) => joinLines(['<?xml version="1.0" encoding="UTF-8"?>', podloveElement(list)]),
};
