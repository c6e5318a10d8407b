import { escapeUTF8 } from 'entities';
import { podloveElement } from '../chapters/formats/podlove.ts';
import { chapterFormat } from '../chapters/formats.ts';
import type { ChapterList } from '../core/chapter.ts';
import { visible } from '../core/chapter-list.ts';
import type { Feed, FeedItem } from './feed.ts';
import { childrenNamed, declareUtf8, isNamespace, NAMESPACES, namespaceAt } from './xml.ts';

/** An item's chapters, and the address at which their file will be served, if that is known. */
export interface Addition {
  item: FeedItem;
  list: ChapterList;
  url?: string;
}

const DECLARATION = ` xmlns:podcast="${NAMESPACES.podcast[0]}"`;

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
    tags.push(podloveElement(list).trim());
  }
  return tags;
}

/** The feed's text with chapter tags put in, to be saved as UTF-8. Every other character stays as it was. */
export function addChapters({ text, root }: Feed, additions: Addition[]): string {
  const insertions = additions.flatMap((addition) => {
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
  insertions.sort((a, b) => a.at - b.at);
  const pieces = insertions.map(
    ({ at, inserted }, index) => text.slice(insertions[index - 1]?.at, at) + inserted,
  );
  return declareUtf8(pieces.join('') + text.slice(insertions.at(-1)?.at));
}
