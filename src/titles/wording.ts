/** The words that Segue itself puts in titles. */
export interface Wording {
  /** Joins two phrases, with the spaces that it needs. */
  and: string;
  /** Sets a subject before what is said of it. */
  colon: string;
  /** For a chapter in which nothing is said; `#` stands for its number. */
  chapter: string;
}

const WORDS: Record<string, [and: string, chapter: string]> = {
  en: [' and ', 'Chapter #'],
  de: [' und ', 'Kapitel #'],
  es: [' y ', 'Capítulo #'],
  fr: [' et ', 'Chapitre #'],
  it: [' e ', 'Capitolo #'],
  pt: [' e ', 'Capítulo #'],
  nl: [' en ', 'Hoofdstuk #'],
  sv: [' och ', 'Kapitel #'],
  pl: [' i ', 'Rozdział #'],
  tr: [' ve ', 'Bölüm #'],
  ru: [' и ', 'Глава #'],
  uk: [' і ', 'Розділ #'],
  ar: [' و', 'الفصل #'],
  hi: [' और ', 'अध्याय #'],
  ja: ['と', '第#章'],
  zh: ['与', '第#章'],
  ko: [' 및 ', '제#장'],
  th: ['และ', 'บทที่ #'],
};

const COLONS = new Map([
  ['fr', '\u00a0: '],
  ['ja', '：'],
  ['zh', '：'],
]);

/** A language that the table lacks gets "&" and the English word. */
export function wordingFor(code: string): Wording {
  const known = Object.hasOwn(WORDS, code);
  const [and, chapter] = WORDS[known ? code : 'en']!;
  return { and: known ? and : ' & ', colon: COLONS.get(code) ?? ': ', chapter };
}
