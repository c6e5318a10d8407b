import { firstAtLeast } from '../core/search.ts';
import type { DraftWord } from './reader.ts';
import { UNSPACED_LETTERS } from './scripts.ts';

/** A word, or one character of a script that leaves no spaces between words. */
const UNIT = new RegExp(`[${UNSPACED_LETTERS}]|[^${UNSPACED_LETTERS}\\s]+`, 'gu');

/**
 * Each pass pairs phrases of `length` units in the gaps that earlier passes left. Long phrases seldom agree by
 * chance, so they come first and may span any gap. `repeats` also pairs phrases that occur several times.
 */
const PASSES = [
  { length: 6, widest: Infinity, repeats: false },
  { length: 4, widest: Infinity, repeats: false },
  { length: 4, widest: Infinity, repeats: true },
  { length: 3, widest: 400, repeats: false },
  { length: 2, widest: 80, repeats: false },
  { length: 1, widest: 30, repeats: false },
  { length: 1, widest: 12, repeats: true },
];

/** Units in a row that must agree to count as evidence that two texts are of the same speech. */
const TELLING_RUN = 3;

type Range = [from: number, to: number];
type Pair = [left: number, right: number];

/** Units without case, accents or punctuation, and for each the index of its word. */
function unitsOf(words: readonly { text: string }[]): { keys: string[]; owners: number[] } {
  const keys: string[] = [];
  const owners: number[] = [];
  words.forEach(({ text }, owner) => {
    const bare = text
      .toLowerCase()
      .normalize('NFKD')
      .replace(/[-–—/]/g, ' ')
      .replace(/[^\p{L}\p{N} ]/gu, '');
    for (const key of bare.match(UNIT) ?? []) {
      keys.push(key);
      owners.push(owner);
    }
  });
  return { keys, owners };
}

function placesOfPhrases(keys: string[], [from, to]: Range, length: number): Map<string, number[]> {
  const places = new Map<string, number[]>();
  for (let index = from; index + length <= to; index++) {
    const phrase = keys.slice(index, index + length).join(' ');
    if (!places.get(phrase)?.push(index)) places.set(phrase, [index]);
  }
  return places;
}

/** The most pairs that keep their order on both sides: a longest increasing subsequence. */
function longestChain(pairs: Pair[]): Pair[] {
  pairs.sort((a, b) => a[0] - b[0]);
  // For each length, the pair that ends the best chain so far, and that pair's right side.
  const tails: number[] = [];
  const rights: number[] = [];
  const before = pairs.map(([, right], index) => {
    const length = firstAtLeast(rights, right);
    tails[length] = index;
    rights[length] = right;
    return tails[length - 1];
  });
  const chain: Pair[] = [];
  for (let index = tails.at(-1); index !== undefined; index = before[index]) chain.push(pairs[index]!);
  return chain.reverse();
}

function anchors(left: Map<string, number[]>, right: Map<string, number[]>, repeats: boolean): Pair[] {
  const pairs: Pair[] = [];
  for (const [phrase, here] of left) {
    const there = right.get(phrase);
    if (!there || (!repeats && here.length + there.length > 2)) continue;
    for (const [rank, place] of here.entries()) {
      pairs.push([place, there[Math.floor((rank * there.length) / here.length)]!]);
    }
  }
  return longestChain(pairs);
}

/** For each left unit, the index of the right unit that it stands for, or -1. Takes O(n log n) time. */
function matchUnits(left: string[], right: string[]): Int32Array {
  const partners = new Int32Array(left.length).fill(-1);
  for (const { length, widest, repeats } of PASSES) {
    for (let from = 0, to = 0; from < left.length; from = ++to) {
      while (partners[to] === -1) to++;
      const facing: Range = [(partners[from - 1] ?? -1) + 1, partners[to] ?? right.length];
      if (to - from < length || Math.max(to - from, facing[1] - facing[0]) > widest) continue;
      const phrases = placesOfPhrases(left, [from, to], length);
      let last: Pair = [-1, -1];
      for (const [here, there] of anchors(phrases, placesOfPhrases(right, facing, length), repeats)) {
        for (let step = 0; step < length; step++) {
          if (here + step <= last[0] || there + step <= last[1]) continue;
          last = [here + step, there + step];
          partners[last[0]] = last[1];
        }
      }
    }
  }
  return partners;
}

/** The share of units that lie in a telling run. */
function agreementOf(partners: Int32Array): number {
  let [agreed, run] = [0, 0];
  partners.forEach((partner, index) => {
    run = partner < 0 ? 0 : partners[index - 1] === partner - 1 ? run + 1 : 1;
    if (run >= TELLING_RUN) agreed += run === TELLING_RUN ? run : 1;
  });
  return agreed / Math.max(partners.length, 1);
}

/**
 * Gives each of `texts` the times of the same word in `timed`, another wording of the same speech. Words with no
 * counterpart stay untimed. `agreement` runs from 0, for unrelated texts, to 1.
 */
export function borrowTimes(
  texts: readonly string[],
  timed: readonly DraftWord[],
): { words: DraftWord[]; agreement: number } {
  const words = texts.map((text): DraftWord => ({ text }));
  const [left, right] = [unitsOf(words), unitsOf(timed)];
  const partners = matchUnits(left.keys, right.keys);
  partners.forEach((partner, index) => {
    if (partner < 0) return;
    const [word, source] = [words[left.owners[index]!]!, timed[right.owners[partner]!]!];
    word.start ??= source.start;
    word.end = source.end;
  });
  return { words, agreement: agreementOf(partners) };
}
