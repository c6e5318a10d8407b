import type { Chapter } from '../../core/chapter.ts';
import { unreadable } from '../../core/chapter-list.ts';
import { parseClock } from '../../core/time.ts';
import type { ChapterReader } from '../format.ts';
import { type XmlElement, xmlElements } from '../markup.ts';

function child(parent: XmlElement | undefined, name: string): XmlElement | undefined {
  return parent?.children.find((element) => element.name === name);
}

function field(parent: XmlElement | undefined, name: string): string {
  return child(parent, name)?.text.trim() ?? '';
}

/** Players list chapters flat, so an atom's own atoms follow it, or stand for it if one starts with it. */
function chaptersIn(parent: XmlElement, name: string): Chapter[] {
  return parent.children.flatMap((atom) => {
    if (atom.name !== 'chapteratom' || field(atom, 'chapterflagenabled') === '0') return [];
    const title = field(child(atom, 'chapterdisplay'), 'chapterstring');
    const start = parseClock(field(atom, 'chaptertimestart'));
    if (start === undefined)
      throw unreadable(name, `the chapter "${title}" has no ChapterTimeStart such as 00:01:30.000`);
    const parts = chaptersIn(atom, name);
    if (parts[0]?.start === start) return parts;
    const end = parts.length > 0 ? undefined : parseClock(field(atom, 'chaptertimeend'));
    return [{ start, end, title, hidden: field(atom, 'chapterflaghidden') === '1' }, ...parts];
  });
}

/** Matroska's chapter XML, as MKVToolNix writes it. Of several editions, it reads the default one. */
export const matroska: ChapterReader = {
  read(text, name) {
    if (!/^\s*</.test(text) || !/<EditionEntry[\s>]/i.test(text)) return undefined;
    const editions = xmlElements(text, name).filter((element) => element.name === 'editionentry');
    const edition = editions.find((entry) => field(entry, 'editionflagdefault') === '1') ?? editions[0];
    return { chapters: edition ? chaptersIn(edition, name) : [] };
  },
};
