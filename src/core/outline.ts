import { isRecord } from './json.ts';
import { listOf, SECONDS, TEXT, type ValueType } from './value-types.ts';

/** One entry of an outline or a running order. */
export interface OutlineItem {
  /** Becomes the chapter's title, as it is written. */
  title: string;
  /** Notes or sub-points, which help to find the item. */
  description?: string;
  /** Becomes the chapter's link. */
  url?: string;
  /** The planned length in seconds, which counts as a hint. */
  duration?: number;
}

export const MAX_OUTLINE_ITEMS = 300;

const ITEM: ValueType<OutlineItem> = {
  expected: '`{ title, description?, url?, duration? }`',
  accepts: (value): value is OutlineItem =>
    isRecord(value) &&
    TEXT.accepts(value.title) &&
    value.title.trim() !== '' &&
    [value.description ?? '', value.url ?? ''].every(TEXT.accepts) &&
    SECONDS.accepts(value.duration ?? 0),
  json: { type: 'object' },
};

const ITEMS = listOf(ITEM, `a list of 1 to ${MAX_OUTLINE_ITEMS} items, each ${ITEM.expected}`);

export const OUTLINE: ValueType<string | readonly OutlineItem[]> = {
  expected: `text, or ${ITEMS.expected}`,
  accepts: (value): value is string | OutlineItem[] =>
    TEXT.accepts(value) || (ITEMS.accepts(value) && value.length <= MAX_OUTLINE_ITEMS),
  json: { type: 'string' },
};
