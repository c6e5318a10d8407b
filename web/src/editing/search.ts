import { indexAt } from './times.ts';

/** A stretch of a sentence's text, in UTF-16 units. */
export type Range = [from: number, to: number];

export interface Matches {
  /** The sentences in which a match begins, in order. */
  sentences: number[];
  /** What to highlight, by sentence. A match may run on into the next one. */
  ranges: Map<number, Range[]>;
}

/** Takes accents off letters, and leaves every character where it was. */
function unaccented(text: string): string {
  return text.replace(/[\u00c0-\u052f\u1e00-\u1fff]/g, (letter) => letter.normalize('NFD')[0]!);
}

/** Case, accents, and the punctuation and spaces between words don't count. */
function patternOf(query: string): RegExp | undefined {
  const words = unaccented(query.normalize())
    .replace(/[\u0300-\u036f]/g, '')
    .match(/[\p{L}\p{N}\p{M}]+/gu);
  const spelt = words?.map((word) => word.replace(/./gu, '$&[\\u0300-\\u036f]*'));
  return spelt && new RegExp(spelt.join('[^\\p{L}\\p{N}]*'), 'giu');
}

/** Finds words in a transcript. */
export class TranscriptSearch {
  readonly #text: string;
  /** Where each sentence lies in the text. */
  readonly #places: { start: number; end: number }[];

  constructor(sentences: readonly { text: string }[]) {
    this.#text = unaccented(sentences.map(({ text }) => text).join(' '));
    let end = -1;
    this.#places = sentences.map(({ text }) => {
      const start = end + 1;
      end = start + text.length;
      return { start, end };
    });
  }

  find(query: string): Matches {
    const matches: Matches = { sentences: [], ranges: new Map() };
    const pattern = patternOf(query);
    for (const { index: from, 0: found } of pattern ? this.#text.matchAll(pattern) : []) {
      const [first, to] = [indexAt(this.#places, from), from + found.length];
      if (matches.sentences.at(-1) !== first) matches.sentences.push(first);
      for (let index = first; (this.#places[index]?.start ?? to) < to; index++) {
        const { start, end } = this.#places[index]!;
        if (!matches.ranges.has(index)) matches.ranges.set(index, []);
        matches.ranges.get(index)!.push([Math.max(from, start) - start, Math.min(to, end) - start]);
      }
    }
    return matches;
  }
}
