import { readdir } from 'node:fs/promises';
import { digest } from '../files/digest.ts';
import type { FeedItem } from './feed.ts';

const keyOf = ({ id }: FeedItem): string => digest([id]).slice(0, 10);

/** Only letters, digits and hyphens, so a feed can't choose a path and the name needs no escaping in a URL. */
function newStem(item: FeedItem): string {
  const words = `${item.date?.toISOString().slice(0, 10) ?? ''} ${item.title}`
    .normalize('NFKD')
    .replace(/\p{M}/gu, '');
  const slug = words
    .toLowerCase()
    .match(/[a-z\d]+/g)
    ?.join('-')
    .slice(0, 70)
    .replace(/-$/, '');
  return `${slug ?? 'episode'}-${keyOf(item)}`;
}

/** Gives each item a stem in `folder`. One that has chapters there keeps its stem, even if it was retitled. */
export async function stemsIn(folder: string): Promise<(item: FeedItem) => string> {
  const stems = new Map<string, string>();
  for (const name of await readdir(folder).catch(() => [])) {
    const [, stem, key] = /^([a-z\d-]+-([\da-f]{10}))\.chapters\.json$/.exec(name) ?? [];
    if (stem && key) stems.set(key, stem);
  }
  return (item) => stems.get(keyOf(item)) ?? newStem(item);
}
