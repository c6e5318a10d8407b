import { englishStem } from '../lexicon.ts';
import type { Language } from './language.ts';

export async function loadLanguage(code: string): Promise<Language> {
  if (code === 'de') return (await import('./german.ts')).german;
  const language = (await import('./other.ts')).otherLanguage(code);
  return code === 'en' ? { ...language, stem: englishStem } : language;
}
