// Where an episode says an item's words.

import type { OutlineItem } from '../core/outline.ts';
import { firstAtLeast } from '../core/search.ts';
import { sum } from '../core/statistics.ts';
import type { Transcript } from '../core/transcript.ts';
import { splitWords } from '../transcripts/scripts.ts';

/** Words that open with the same letters count as one, which serves as a stemmer for any language. */
const STEM_LETTERS = 5;
/** A word's rarity is counted in stretches of this many seconds. */
const STRETCH = 30;
/** How much a description counts beside its title. */
export const DESCRIPTION_WEIGHT = 0.5;

/** A word of an item. */
export interface Term {
  /** The starts of the sentences that say it. */
  times: number[];
  /** Its inverse frequency in the episode, from 0 to 1. */
  weight: number;
}

function stemsOf(text: string): Set<string> {
  const plain = text
    .toLowerCase()
    .normalize('NFKD')
    .replace(/[\u0300-\u036f.]|['’]s\b/g, '');
  const words = splitWords(plain.replace(/[^\p{L}\p{M}\p{N}]+/gu, ' '));
  return new Set(words.map(({ text: word }) => word.replace(/(?<=...)s$/, '').slice(0, STEM_LETTERS)));
}

/** An index of a transcript's words. */
export class Mentions {
  readonly #times = new Map<string, number[]>();
  readonly #stretches: number;

  constructor({ sentences, duration }: Transcript) {
    this.#stretches = duration / STRETCH + 2;
    for (const { start, text } of sentences) {
      for (const stem of stemsOf(text)) this.#times.get(stem)?.push(start) ?? this.#times.set(stem, [start]);
    }
  }

  termsOf({ title, description = '' }: OutlineItem): Term[] {
    const own = stemsOf(title);
    return [...new Set([...own, ...stemsOf(description)])].map((stem) => {
      const times = this.#times.get(stem) ?? [];
      const spread = new Set(times.map((time) => Math.floor(time / STRETCH))).size;
      const rarity = Math.log(this.#stretches / Math.max(spread, 1)) / Math.log(this.#stretches);
      return { times, weight: rarity ** 1.5 * (own.has(stem) ? 1 : DESCRIPTION_WEIGHT) };
    });
  }
}

export function weightOf(terms: readonly Term[]): number {
  return sum(terms.map(({ weight }) => weight));
}

/** For each time, the terms' weighted mean of `measure`, which gets the seconds to the next and the last mention. */
export function nearness(
  terms: readonly Term[],
  times: readonly number[],
  measure: (ahead: number, behind: number) => number,
): Float32Array {
  const total = Math.sqrt(weightOf(terms) + 0.5);
  const column = new Float32Array(times.length);
  for (const { times: said, weight } of terms) {
    if (said.length === 0) continue;
    times.forEach((time, point) => {
      const next = firstAtLeast(said, time);
      const [after = Infinity, before = -Infinity] = [said[next], next > 0 ? said[next - 1] : undefined];
      column[point]! += (weight / total) * measure(after - time, time - before);
    });
  }
  return column;
}
