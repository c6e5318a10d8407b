import type { ChapterKind } from '../core/chapter.ts';
import { findSponsors } from './sponsors.ts';

const LABELS: Record<string, Record<ChapterKind, string>> = {
  en: { intro: 'Intro', credits: 'Outro', advert: 'Sponsor' },
  de: { intro: 'Intro', credits: 'Outro', advert: 'Werbung' },
  es: { intro: 'Introducción', credits: 'Despedida', advert: 'Publicidad' },
  fr: { intro: 'Introduction', credits: 'Générique de fin', advert: 'Publicité' },
  it: { intro: 'Introduzione', credits: 'Saluti', advert: 'Pubblicità' },
  pt: { intro: 'Introdução', credits: 'Encerramento', advert: 'Publicidade' },
  nl: { intro: 'Intro', credits: 'Outro', advert: 'Reclame' },
  sv: { intro: 'Intro', credits: 'Outro', advert: 'Reklam' },
  pl: { intro: 'Wstęp', credits: 'Zakończenie', advert: 'Reklama' },
  tr: { intro: 'Giriş', credits: 'Kapanış', advert: 'Reklam' },
  ru: { intro: 'Вступление', credits: 'Завершение', advert: 'Реклама' },
  uk: { intro: 'Вступ', credits: 'Завершення', advert: 'Реклама' },
  ar: { intro: 'المقدمة', credits: 'الخاتمة', advert: 'إعلان' },
  hi: { intro: 'परिचय', credits: 'समापन', advert: 'विज्ञापन' },
  ja: { intro: 'オープニング', credits: 'エンディング', advert: '広告' },
  zh: { intro: '开场', credits: '结尾', advert: '广告' },
  ko: { intro: '인트로', credits: '아웃트로', advert: '광고' },
  th: { intro: 'บทนำ', credits: 'ส่งท้าย', advert: 'โฆษณา' },
};

/** Keeps a title within eight words. */
const MOST_SPONSORS = 2;

/**
 * The title of a segment that says `text`. It starts with the kind's label, so that players can skip by it.
 * A language that the table lacks gets the English labels.
 */
export function labelOf(kind: ChapterKind, text: string, language = 'en'): string {
  const code = Object.hasOwn(LABELS, language) ? language : 'en';
  const label = LABELS[code]![kind];
  const sponsors = kind === 'advert' ? findSponsors(text).slice(0, MOST_SPONSORS) : [];
  return sponsors.length > 0 ? `${label}: ${new Intl.ListFormat(code).format(sponsors)}` : label;
}
