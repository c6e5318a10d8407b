/** More chapters than one in four say a word that is less rare than this. */
export const EVERYDAY_RARITY = Math.log(4);

/** English words that several shows use. It can't give back any of their sentences. */
export interface Lexicon {
  /** Minus the logarithm of the share of chapters that say a stem. Infinite for one that is too rare to be listed. */
  rarity(stem: string): number;
  /** Of the chapters that say a stem, the share whose title has it. */
  titleRate(stem: string): number | undefined;
  /** The usual spelling of a lower-case word, or of a two-word name. */
  usualForm(key: string): string | undefined;
}

/** A lexicon as the model file holds it: parallel lists, which load faster than an object with a key a word. */
export interface StoredLexicon {
  stems: string[];
  rarities: number[];
  titleRates: number[];
  forms: string[];
}

export function openLexicon({ stems, rarities, titleRates, forms }: StoredLexicon): Lexicon {
  const places = new Map(stems.map((stem, place) => [stem, place]));
  const usual = new Map(forms.map((form) => [form.toLowerCase(), form]));
  return {
    rarity: (stem) => rarities[places.get(stem) ?? -1] ?? Infinity,
    titleRate: (stem) => titleRates[places.get(stem) ?? -1],
    usualForm: (key) => usual.get(key),
  };
}

/** The part that a lower-case English word shares with its plural and its possessive. */
export function englishStem(key: string): string {
  if (!key.endsWith('s')) return key;
  return key
    .replace(/'s$/, '')
    .replace(/(?<=..)ies$/, 'y')
    .replace(/(?<=..[^su])s$/, '');
}
