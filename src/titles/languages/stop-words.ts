import { createRequire } from 'node:module';

const lists: Record<string, string[]> = createRequire(import.meta.url)('stopwords-iso');

/** A language's commonest words, or none where the lists lack the language. */
export function stopWords(code: string): Set<string> {
  return new Set(Object.hasOwn(lists, code) ? lists[code] : []);
}
