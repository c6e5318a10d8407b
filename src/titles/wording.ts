import type { ChapterKind } from '../core/chapter.ts';

/** The words that Segue itself puts in titles. */
export interface Wording extends Record<ChapterKind, string> {
  /** Joins two phrases, with the spaces that it needs. */
  and: string;
  /** For a chapter in which nothing is said; `#` stands for its number. */
  chapter: string;
}

const WORDS: Record<string, [and: string, chapter: string, intro: string, credits: string, advert: string]> =
  {
    en: [' and ', 'Chapter #', 'Intro', 'Outro', 'Sponsor'],
    de: [' und ', 'Kapitel #', 'Intro', 'Outro', 'Werbung'],
    es: [' y ', 'Capítulo #', 'Introducción', 'Despedida', 'Publicidad'],
    fr: [' et ', 'Chapitre #', 'Introduction', 'Générique de fin', 'Publicité'],
    it: [' e ', 'Capitolo #', 'Introduzione', 'Saluti', 'Pubblicità'],
    pt: [' e ', 'Capítulo #', 'Introdução', 'Encerramento', 'Publicidade'],
    nl: [' en ', 'Hoofdstuk #', 'Intro', 'Outro', 'Reclame'],
    sv: [' och ', 'Kapitel #', 'Intro', 'Outro', 'Reklam'],
    pl: [' i ', 'Rozdział #', 'Wstęp', 'Zakończenie', 'Reklama'],
    tr: [' ve ', 'Bölüm #', 'Giriş', 'Kapanış', 'Reklam'],
    ru: [' и ', 'Глава #', 'Вступление', 'Завершение', 'Реклама'],
    uk: [' і ', 'Розділ #', 'Вступ', 'Завершення', 'Реклама'],
    ar: [' و', 'الفصل #', 'المقدمة', 'الخاتمة', 'إعلان'],
    hi: [' और ', 'अध्याय #', 'परिचय', 'समापन', 'विज्ञापन'],
    ja: ['と', '第#章', 'オープニング', 'エンディング', '広告'],
    zh: ['与', '第#章', '开场', '结尾', '广告'],
    ko: [' 및 ', '제#장', '인트로', '아웃트로', '광고'],
    th: ['และ', 'บทที่ #', 'บทนำ', 'ส่งท้าย', 'โฆษณา'],
  };

/** A language that the table lacks gets "&" and the English labels. */
export function wordingFor(code: string): Wording {
  const known = Object.hasOwn(WORDS, code);
  const [and, chapter, intro, credits, advert] = WORDS[known ? code : 'en']!;
  return { and: known ? and : ' & ', chapter, intro, credits, advert };
}
