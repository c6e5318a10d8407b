import { escapeUTF8 } from 'entities';
import { podloveElement } from '../chapters/formats/podlove.ts';
import { chapterFormat } from '../chapters/formats.ts';
import type { Chapter, ChapterList } from '../core/chapter.ts';
import { visible } from '../core/chapter-list.ts';
import type { Feed, FeedItem } from './feed.ts';
import { childrenNamed, declareUtf8, isNamespace, NAMESPACES, namespaceAt, type XmlElement } from './xml.ts';

/** An item's chapters, and the address at which their file will be served, if that is known. */
export interface Addition {
  item: FeedItem;
  list: ChapterList;
  url?: string;
}

interface Insertion {
  at: number;
  inserted: string;
  /** How many characters it takes the place of. */
  replaces?: number;
}

const DECLARATION = ` xmlns:podcast="${NAMESPACES.podcast[0]}"`;

/** Apps can't follow a bare file name, which is all that a picture has while the folder's address is unknown. */
function withReachablePicture(chapter: Chapter): Chapter {
  return /^https?:/i.test(chapter.image ?? '') ? chapter : { ...chapter, image: undefined };
}

/** The tags that the item lacks. A publisher's own are never replaced. */
function tagsFor({ item: { element }, list, url }: Addition): string[] {
  const linked = childrenNamed(element, 'podcast:chapters').length > 0;
  // Segue couldn't use the publisher's file, but apps may, and two lists would disagree.
  if (linked && list.generated) return [];
  const tags = [];
  if (url && !linked) {
    const bound = namespaceAt(element, 'podcast');
    const declaration = bound === undefined || isNamespace(bound, 'podcast') ? '' : DECLARATION;
    tags.push(
      `<podcast:chapters${declaration} url="${escapeUTF8(url)}" type="${chapterFormat('json').mediaType}"/>`,
    );
  }
  if (childrenNamed(element, 'psc:chapters').length === 0 && visible(list).length > 0) {
    tags.push(podloveElement({ chapters: list.chapters.map(withReachablePicture) }).trim());
  }
  return tags;
}

function relink(text: string, link: XmlElement, address: string): Insertion {
  const href = /(?<=\shref\s*=\s*)(?:"[^"]*"|'[^']*'|[^\s>]+)/.exec(
    text.slice(link.startIndex!, link.endIndex! + 1),
  )!;
  return {
    at: link.startIndex! + href.index,
    inserted: `"${escapeUTF8(address)}"`,
    replaces: href[0].length,
  };
}

/**
 * The feed's text with chapter tags put in, to be saved as UTF-8. Every other character stays as it was,
 * but for the link to the next page, if `nextPage` is the address of a copy of that.
 */
export function addChapters({ text, root, next }: Feed, additions: Addition[], nextPage?: string): string {
  const insertions: Insertion[] = additions.flatMap((addition) => {
    const tags = tagsFor(addition);
    if (tags.length === 0) return [];
    const last = addition.item.element.children.findLast((node) => 'attribs' in node)!;
    const before = text.slice(Math.max(0, last.startIndex! - 80), last.startIndex!);
    const indent = /\r?\n[ \t]*$/.exec(before)?.[0] ?? '';
    const lines = tags.flatMap((tag) => tag.split('\n'));
    // Straight after the item's last element, however that one was closed.
    const at = text.indexOf('>', last.endIndex!) + 1;
    return [{ at, inserted: lines.map((line) => indent + line).join('') }];
  });
  if (insertions.length > 0 && namespaceAt(root, 'podcast') === undefined) {
    insertions.push({ at: text.indexOf('<rss', root.startIndex!) + '<rss'.length, inserted: DECLARATION });
  }
  if (next && nextPage) insertions.push(relink(text, next, nextPage));
  insertions.sort((a, b) => a.at - b.at);
  const endOf = (insertion?: Insertion): number => (insertion ? insertion.at + (insertion.replaces ?? 0) : 0);
  const pieces = insertions.map(
    ({ at, inserted }, index) => text.slice(endOf(insertions[index - 1]), at) + inserted,
  );
  return declareUtf8(pieces.join('') + text.slice(endOf(insertions.at(-1))));
}
