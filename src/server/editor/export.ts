import { formatChapters, parseChapters } from '../../chapters/formats.ts';
import type { Chapter } from '../../core/chapter.ts';
import type { Warning } from '../../core/task.ts';
import type { Converted } from '../schemas.ts';

/** What a chapter may have that some formats can't hold. */
const DETAILS: Record<string, (chapter: Chapter) => unknown> = {
  link: ({ url }) => url,
  picture: ({ image }) => image,
  'advert mark': ({ kind }) => kind === 'advert',
  'hidden marker': ({ hidden }) => hidden,
};

/** Reading the result back finds what any format loses, with no list of formats to keep up. */
function leftOut(chapters: Chapter[], text: string): Warning[] {
  let kept: Chapter[] = [];
  try {
    kept = parseChapters(text).chapters;
  } catch {
    // A format that Segue only writes, such as a single line for a platform.
  }
  const lost = Object.entries(DETAILS).flatMap(([name, has]) => {
    const inText = ({ url }: Chapter): boolean => name === 'link' && text.includes(url!);
    const count =
      chapters.filter((chapter) => has(chapter) && !inText(chapter)).length - kept.filter(has).length;
    return count > 0 ? `${count} ${name}${count === 1 ? '' : 's'}` : [];
  });
  if (lost.length === 0) return [];
  return [{ code: 'left-out', message: `This format leaves out ${new Intl.ListFormat('en').format(lost)}.` }];
}

function inlinePictures(chapters: Chapter[], text: string): Warning[] {
  const pictures = chapters.flatMap(({ image }) =>
    image?.startsWith('data:') && text.includes(image) ? image : [],
  );
  if (pictures.length === 0) return [];
  const kilobytes = Math.ceil(pictures.join('').length / 1000);
  const message = `Pictures take ${kilobytes} KB of this text, and many players show only those at a web address.`;
  return [{ code: 'inline-pictures', message }];
}

/** The text of a chapter file in another format, with all that a person should know before they publish it. */
export function exportChapters(saved: string, format: string, media?: string): Converted {
  const list = parseChapters(saved);
  const warnings: Warning[] = [];
  const onWarning = (warning: Warning): void => void warnings.push(warning);
  const text = format === 'json' ? saved : formatChapters(list, format, { media, onWarning });
  return {
    text,
    warnings: [...warnings, ...leftOut(list.chapters, text), ...inlinePictures(list.chapters, text)],
  };
}
