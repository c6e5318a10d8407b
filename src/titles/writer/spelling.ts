import { pairKey } from '../casing.ts';
import { best, Counts } from '../counts.ts';
import { isEnglishWord } from '../dictionary.ts';
import { englishStem, type Lexicon } from '../lexicon.ts';
import type { TaggedEpisode } from '../passages.ts';
import { capitalise, isCapitalised, type Token, wordToken } from '../tokens.ts';

/** A word, without the `'s` of an owner. */
const WORD = /(?<!['’\p{L}\p{N}])[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}]|['’](?!s\b)(?=\p{L})|[.,](?=\p{N}))*/gu;
/** Words that share this many letters at the start are forms of one, such as `Ukraine` and `Ukrainian`. */
const ROOT = 5;

function wordsIn(text: string): Token[] {
  return (text.match(WORD) ?? []).map((word) => wordToken(word));
}

/** Holds a title's names and numbers to the episode's, and spells each as the episode or the hints do. */
export class Speller {
  readonly #forms = new Map<string, Counts>();
  readonly #hinted = new Map<string, string>();
  readonly #roots = new Set<string>();
  readonly #lexicon: Lexicon | undefined;

  constructor({ passages, lexicon }: TaggedEpisode) {
    this.#lexicon = lexicon;
    for (const { tokens } of passages.flatMap(({ lines }) => lines)) {
      let previous: Token | undefined;
      for (const { text, hinted } of tokens) {
        const words = wordsIn(text);
        if (words.length === 0) previous = undefined;
        for (const word of words) {
          this.#count(word.key, word.text);
          if (previous) this.#count(pairKey(previous, word), `${previous.text} ${word.text}`);
          if (hinted) this.#hinted.set(word.key, word.text);
          this.#roots.add(englishStem(word.key).slice(0, ROOT));
          previous = word;
        }
      }
    }
  }

  /** Nothing if the title has a name, a number or a strange word that nobody said. */
  spell(title: string): string | undefined {
    const words = wordsIn(title);
    if (words.length === 0 || words.some((word, index) => this.#isInvented(word, index === 0)))
      return undefined;
    const spelt = words.map((word, index) => this.#spellWord(word, index === 0));
    for (let index = 1; index < words.length; index++) {
      const key = pairKey(words[index - 1]!, words[index]!);
      const parts = (this.#said(key) ?? this.#lexicon?.usualForm(key))?.split(' ');
      // "House" has a capital in "White House", whatever it has elsewhere.
      if (parts?.every(isCapitalised)) spelt.splice(index - 1, 2, ...parts);
    }
    if (!this.#hinted.has(words[0]!.key)) spelt[0] = capitalise(spelt[0]!);
    return title.replace(WORD, () => spelt.shift()!);
  }

  #isInvented({ text, key }: Token, opens: boolean): boolean {
    const stem = englishStem(key);
    if (this.#forms.has(key) || this.#forms.has(stem)) return false;
    if (/\p{N}/u.test(key)) return true;
    const usual = this.#lexicon?.usualForm(key);
    // A name that many shows know may be another form of one that was said. Any other is misspelt.
    if (/\p{Lu}/u.test(opens ? (usual ?? text.slice(1)) : text))
      return !(usual && this.#roots.has(stem.slice(0, ROOT)));
    return !usual && !(this.#roots.has(stem.slice(0, ROOT)) && isEnglishWord(key));
  }

  /** The model knows names that the transcript leaves in lower case, so a word only ever gains capitals. */
  #spellWord({ text, key }: Token, opens: boolean): string {
    const hinted = this.#hinted.get(key);
    if (hinted) return hinted;
    // The lexicon knows it from "VS Code".
    if (key === 'vs') return text;
    const form = this.#said(key) ?? this.#lexicon?.usualForm(key) ?? text;
    const isAlsoOrdinary = this.#lexicon?.usualForm(key) === key && !opens && text === key;
    return form === key || isAlsoOrdinary ? text : form;
  }

  #said(key: string): string | undefined {
    return best([...(this.#forms.get(key) ?? [])], 1, ([, count]) => count)[0]?.[0];
  }

  #count(key: string, form: string): void {
    if (!this.#forms.has(key)) this.#forms.set(key, new Counts());
    this.#forms.get(key)!.add(form);
  }
}
