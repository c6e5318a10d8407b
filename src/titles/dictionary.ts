import { readFileSync } from 'node:fs';
import path from 'word-list';

/** The list's lines by their first two letters. A set of its 274,000 words is slow to build, and large. */
let pages: Map<string, string> | undefined;

function readPages(): Map<string, string> {
  const read = new Map<string, string>();
  for (const [lines, opening] of readFileSync(path, 'utf8').matchAll(/^(..).*(?:\n\1.*)*/gm))
    read.set(opening!, `${read.get(opening!) ?? '\n'}${lines}\n`);
  return read;
}

/** Whether a lower-case word is English, however rare. Names are not listed. */
export function isEnglishWord(key: string): boolean {
  pages ??= readPages();
  return pages.get(key.slice(0, 2))?.includes(`\n${key}\n`) ?? false;
}
