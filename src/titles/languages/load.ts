import type { Language } from './language.ts';

export async function loadLanguage(code: string): Promise<Language> {
  if (code === 'en') return (await import('./english.ts')).english;
  if (code === 'de') return (await import('./german.ts')).german;
  return (await import('./other.ts')).otherLanguage(code);
}
