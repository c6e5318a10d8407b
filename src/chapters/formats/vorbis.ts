import { visible } from '../../core/chapter-list.ts';
import { parseChapterComments, toChapterComments } from '../../media/xiph/chapter-comments.ts';
import { type ChapterFormat, type ChapterReader, joinLines } from '../format.ts';

/** Vorbis comments as text, which is also the simple chapter format of mkvmerge. */
export const vorbis: ChapterFormat & ChapterReader = {
  name: 'vorbis',
  description: 'Vorbis comments, as text',
  extension: '.txt',
  mediaType: 'text/plain',
  read(text, name) {
    if (!/^ *CHAPTER\d+ *=[\d:., ]+$/im.test(text)) return undefined;
    return { chapters: parseChapterComments(text.split('\n'), name) };
  },
  write: (list) => joinLines(toChapterComments(visible(list))),
};
