import { mean } from '../../core/statistics.ts';
import { roundToMillisecond } from '../../core/time.ts';
import type { Word } from '../../core/transcript.ts';
import { bareLetters, soundOf } from '../../transcripts/sounds.ts';

/** Whisper may break a name into several words: "Cooper Netties". */
export const MOST_WORDS = 4;

const OPENING = /^[^\p{L}\p{N}]*/u;
const CLOSING = /(?:['’]s)?[^\p{L}\p{N}\p{M}]*$/u;

/** Words in a row that may be a name. */
export interface Mention {
  words: Word[];
  /** Without the punctuation around it, or a possessive ending. */
  text: string;
  letters: string;
  confidence: number;
}

/** Every run of up to `MOST_WORDS` words that no punctuation breaks. */
export function* mentionsIn(words: readonly Word[]): Generator<Mention> {
  for (let first = 0; first < words.length; first++) {
    for (let last = first; last < Math.min(words.length, first + MOST_WORDS); last++) {
      const run = words.slice(first, last + 1);
      const joined = run.map((word) => word.text).join(' ');
      const text = joined.replace(OPENING, '').replace(CLOSING, '');
      const confidence = mean(run.map((word) => word.confidence ?? 1));
      yield { words: run, text, letters: bareLetters(text), confidence };
      if (words[last]!.text.match(CLOSING)![0]) break;
    }
  }
}

/** A mention, and the name that it should be. */
export interface Correction {
  heard: Mention;
  name: string;
  confidence: number;
}

/** The name's words, which share the mention's time unless they are as many as its own. */
function wordsOf({ heard: { words }, name, confidence }: Correction): Word[] {
  const [first, last] = [words[0]!, words.at(-1)!];
  const texts = `${first.text.match(OPENING)![0]}${name}${last.text.match(CLOSING)![0]}`.split(' ');
  const edge = (index: number): number => first.start + ((last.end - first.start) * index) / texts.length;
  return texts.map((text, index) => {
    const { start, end } =
      texts.length === words.length ? words[index]! : { start: edge(index), end: edge(index + 1) };
    return { text, start: roundToMillisecond(start), end: roundToMillisecond(end), confidence };
  });
}

/** Of corrections that share a word, the first in the list is made. */
export function correct(words: readonly Word[], corrections: readonly Correction[]): Word[] {
  const replacements = new Map<Word, Word[]>();
  for (const correction of corrections) {
    const old = correction.heard.words;
    if (old.some((word) => replacements.has(word))) continue;
    for (const word of old) replacements.set(word, word === old[0] ? wordsOf(correction) : []);
  }
  return words.flatMap((word) => replacements.get(word) ?? word);
}

/** A sound of so many consonants may differ by one, and by two. Those after the `most` don't count. */
const CONSONANTS = { oneOff: 3, twoOff: 7, most: 16 };

function withOneLeftOut(sound: string): string[] {
  return [...sound].map((_, index, all) => all.toSpliced(index, 1).join(''));
}

function keysOf(letters: string): Set<string> {
  const sound = soundOf(letters).slice(0, CONSONANTS.most);
  const shorter = sound.length >= CONSONANTS.oneOff ? withOneLeftOut(sound) : [];
  const shortest = sound.length >= CONSONANTS.twoOff ? shorter.flatMap(withOneLeftOut) : [];
  return new Set([sound, ...shorter, ...shortest]);
}

/** Finds the names that sound nearly like some letters, without comparing them with all. */
export function indexBySound<Name extends { letters: string }>(
  names: Iterable<Name>,
): (letters: string) => Name[] {
  const index = new Map<string, Name[]>();
  for (const name of names) {
    for (const key of keysOf(name.letters)) if (!index.get(key)?.push(name)) index.set(key, [name]);
  }
  return (letters) => [...new Set([...keysOf(letters)].flatMap((key) => index.get(key) ?? []))];
}
