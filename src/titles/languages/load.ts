import { EVERYDAY_RARITY, englishStem, type Lexicon } from '../lexicon.ts';
import { readChineseLexicon } from '../model.ts';
import type { Language } from './language.ts';

export async function loadLanguage(code: string, english: Lexicon): Promise<Language> {
  if (code === 'de') return (await import('./german.ts')).german;
  if (code === 'zh') return (await import('./chinese.ts')).chinese(await readChineseLexicon(), english);
  const language = (await import('./other.ts')).otherLanguage(code);
  if (code !== 'en') return language;
  // The English list also has words such as "ai" and "web", which podcasts are about.
  const isStopWord = (key: string): boolean =>
    language.isStopWord(key) && english.rarity(englishStem(key)) < EVERYDAY_RARITY;
  return { ...language, isStopWord, stem: englishStem, lexicon: english };
}
