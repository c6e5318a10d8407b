import { pairKey } from '../casing.ts';
import { best, Counts } from '../counts.ts';
import { englishStem, type Lexicon } from '../lexicon.ts';
import { capitalise, isCapitalised, wordToken } from '../tokens.ts';
import type { Speech } from './prompt.ts';

const OWNER = /'s$/;

/** Cases a title's words as its chapter does. The generator learns from titles that are cased so, and copies. */
export class Speller {
  readonly #forms = new Map<string, Counts>();
  readonly #lexicon: Lexicon;

  constructor(speech: Speech, lexicon: Lexicon) {
    this.#lexicon = lexicon;
    for (const line of speech) {
      line.forEach((token, index) => {
        const next = line[index + 1];
        this.#count(token.key, token.text);
        if (next) this.#count(pairKey(token, next), `${token.text} ${next.text}`);
      });
    }
  }

  spell(words: readonly string[]): string[] {
    const spelt = words.map((word) => this.#word(word));
    for (let index = 1; index < words.length; index++) {
      const pair = words.slice(index - 1, index + 1).join(' ');
      const parts = (this.#said(pair) ?? this.#lexicon.usualForm(pair.toLowerCase()))?.split(' ');
      // "House" keeps the capital that it has in "White House", whatever follows.
      if (parts?.every(isCapitalised)) spelt.splice(index - 1, 2, ...parts);
      // A word that no show knows, straight after a name, is the rest of that name.
      else if (
        isCapitalised(spelt[index - 1]!) &&
        !OWNER.test(spelt[index - 1]!) &&
        this.#isUnknown(spelt[index]!)
      )
        spelt[index] = capitalise(spelt[index]!);
    }
    return spelt;
  }

  #isUnknown(word: string): boolean {
    return /^\p{Ll}+$/u.test(word) && this.#lexicon.rarity(englishStem(word)) === Infinity;
  }

  #word(word: string): string {
    const bare = word.replace(OWNER, '');
    const form = this.#said(bare) ?? this.#lexicon.usualForm(bare.toLowerCase());
    return form ? form + word.slice(bare.length) : (this.#said(word) ?? word);
  }

  /** The chapter's usual form, or this one if the chapter often has it too, as with `US` beside `us`. */
  #said(text: string): string | undefined {
    const forms = [...(this.#forms.get(wordToken(text).key) ?? [])];
    return best(forms, 1, ([form, count]) => (form === text ? 4 * count : count))[0]?.[0];
  }

  #count(key: string, form: string): void {
    if (!this.#forms.has(key)) this.#forms.set(key, new Counts());
    this.#forms.get(key)!.add(form);
  }
}
