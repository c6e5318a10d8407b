/** What many shows say about one English word. None of it can give back any of their sentences. */
interface WordFacts {
  /** Minus the logarithm of the share of chapters that say it. */
  rarity: number;
  /** Of the chapters that say it, the share whose title has it. */
  titleRate: number;
  /** Of its uses after a pronoun, `to` or an article, the share that is not after an article. */
  verbRate: number;
}

/** English words that several shows use. */
export interface Lexicon {
  /** By stem. Nothing for a word that is rarer than any it lists. */
  facts(stem: string): WordFacts | undefined;
  /** The usual spelling of a lower-case word, or of a two-word name. */
  usualForm(key: string): string | undefined;
  /** Whether a noun is often followed by a preposition, as `sanction` is by `on`. */
  takes(stem: string, preposition: string): boolean;
}

/** A lexicon as the model file holds it: parallel lists, which load faster than an object with a key a word. */
export interface StoredLexicon {
  stems: string[];
  rarities: number[];
  titleRates: number[];
  verbRates: number[];
  forms: string[];
  /** Each a stem, a space and a preposition. */
  links: string[];
}

export function openLexicon({
  stems,
  rarities,
  titleRates,
  verbRates,
  forms,
  links,
}: StoredLexicon): Lexicon {
  const places = new Map(stems.map((stem, place) => [stem, place]));
  const usual = new Map(forms.map((form) => [form.toLowerCase(), form]));
  const linked = new Set(links);
  return {
    facts(stem) {
      const place = places.get(stem);
      return place === undefined
        ? undefined
        : { rarity: rarities[place]!, titleRate: titleRates[place]!, verbRate: verbRates[place]! };
    },
    usualForm: (key) => usual.get(key),
    takes: (stem, preposition) => linked.has(`${stem} ${preposition}`),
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
