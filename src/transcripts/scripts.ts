/** The letters of scripts that leave no spaces between words, as the inside of a Unicode character class. */
export const UNSPACED_LETTERS =
  '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';

export const HAS_UNSPACED = new RegExp(`[${UNSPACED_LETTERS}]`, 'u');
