// Where an episode says an item's words.

import type { OutlineItem } from '../core/outline.ts';
import { sum } from '../core/statistics.ts';
import type { Transcript } from '../core/transcript.ts';
import { splitWords } from '../transcripts/scripts.ts';

/** Words that open with the same letters count as one, which serves as a stemmer for any language. */
const STEM_LETTERS = 5;
/** A word's rarity is counted in stretches of this many seconds. */
const STRETCH = 30;
/** Seconds: a mention in this sentence, in this exchange, or in this part of the talk. */
const SCALES = [8, 30, 120];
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
      for (const stem of stemsOf(text)) {
        if (!this.#times.has(stem)) this.#times.set(stem, []);
        this.#times.get(stem)!.push(start);
      }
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

export const isSaid = ({ times }: Term): boolean => times.length > 0;

export function weightOf(terms: readonly Term[]): number {
  return sum(terms.map(({ weight }) => weight));
}

/** 1 at a mention, and a half at `seconds` from it. */
const fade = (distance: number, seconds: number): number =>
  1 / (1 + (distance * distance) / (seconds * seconds));

/** Measures, at each of some times in order, of how near the terms are said. */
export interface Nearness {
  /** Of their next and their last mentions, on each of `SCALES`. */
  ahead: Float32Array[];
  behind: Float32Array[];
  /** Of those that are about to be said for the first time in minutes. */
  fresh: Float32Array;
}

export function nearness(terms: readonly Term[], times: readonly number[]): Nearness {
  const zeros = (): Float32Array => new Float32Array(times.length);
  const [ahead, behind, fresh] = [SCALES.map(zeros), SCALES.map(zeros), zeros()];
  const total = Math.sqrt(weightOf(terms) + 0.5) / 2;
  for (const { times: said, weight } of terms.filter(isSaid)) {
    const share = weight / total;
    for (let point = 0, next = 0; point < times.length; point++) {
      const time = times[point]!;
      while (next < said.length && said[next]! < time) next++;
      const until = next < said.length ? said[next]! - time : Infinity;
      const since = next > 0 ? time - said[next - 1]! : Infinity;
      for (let scale = 0; scale < SCALES.length; scale++) {
        ahead[scale]![point]! += share * fade(until, SCALES[scale]!);
        behind[scale]![point]! += share * fade(since, SCALES[scale]!);
      }
      fresh[point]! += share * fade(until, 25) * (1 - fade(since, 200));
    }
  }
  return { ahead, behind, fresh };
}
