// Words that sound like a hinted name are heard again, with Whisper told to expect that name. So the audio
// decides, hints of any length cost only where they matter, and they can change no other word.
import type { Word } from '../../core/transcript.ts';
import { bareLetters, likeness } from '../../transcripts/sounds.ts';
import { type Correction, correct, indexBySound, type Mention, MOST_WORDS, mentionsIn } from './mentions.ts';

/** How alike a mention and a name must be spelt to be worth another hearing. */
const ALIKE = 0.6;
/** Whisper doesn't give up words in lower case that it was this sure of. */
const SURE = 0.9;
/** A longer prompt takes more steps to read than most windows do, and draws Whisper off the audio. */
const MOST_PROMPTED = 6;
/** Seconds by which the times of the same word may differ between two hearings. */
const SLACK = 0.3;

const MARKUP = /<[^<>]{0,500}>|https?:\/\/\S+/g;
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:[-.&'’][\p{L}\p{N}\p{M}]+)*/gu;

interface Name {
  text: string;
  letters: string;
}

/** A mention that may be a slip for a name. */
export interface Suspect {
  heard: Mention;
  name: Name;
}

const hasCapital = (text: string): boolean => /\p{Lu}/u.test(text);

/** A list's entries, the runs of capitalised words in prose, and their single words: a guest goes by one. */
function namesIn(hints: string, isCommon: (word: string) => boolean): Name[] {
  const isRare = (word: string): boolean => /.\p{Lu}/u.test(word) || !isCommon(word.toLowerCase());
  const phrases = hints.replace(MARKUP, '\n').split(/[\r\n,;:!?()[\]|、，。]|\.\s|\s[-–—]\s/);
  const runs = phrases.flatMap((phrase) => {
    const words = (phrase.match(WORD) ?? []).map((word) => word.replace(/['’]s$/, ''));
    const shape = words.map((word) => (hasCapital(word) ? 'C' : 'w')).join('');
    const capitalised = [...shape.matchAll(/C+/g)].map(({ index, 0: run }) =>
      words.slice(index, index + run.length),
    );
    const isEntry = words.length > 0 && isRare(words[0]!) && isRare(words.at(-1)!);
    return [...(isEntry ? [words] : []), ...capitalised, ...capitalised.flat().map((word) => [word])];
  });
  const texts = runs
    .filter((run) => run.length <= MOST_WORDS && (run.length > 1 || isRare(run[0]!)))
    .map((run) => run.join(' '));
  // Capitals throughout are shouting, unless they are few enough for an acronym.
  return [...new Set(texts)]
    .filter((text) => /\p{L}/u.test(text) && !/\p{Lu}{6}/u.test(text))
    .map((text) => ({ text, letters: bareLetters(text) }));
}

/** A heading's capitals say nothing of how its words are spelt. */
function withoutInitials(text: string): string {
  return text.replace(/(?<=^| )\p{Lu}/gu, (initial) => initial.toLowerCase());
}

function isPartOf(part: Name, whole: Name): boolean {
  const padded = ({ text }: Name): string => ` ${text.toLowerCase()} `;
  return part.letters !== whole.letters && padded(whole).includes(padded(part));
}

/** The names in show notes, an outline or a list. */
export class Hints {
  readonly #spellings: Set<string>;
  readonly #soundingLike: (letters: string) => Name[];

  /** `isCommon` tells the words that Whisper needs no help with. */
  constructor(hints: string, isCommon: (word: string) => boolean) {
    const names = namesIn(hints, isCommon);
    const capitalised = (hints.match(WORD) ?? []).filter(hasCapital);
    this.#spellings = new Set([...capitalised, ...names.map(({ text }) => text)].map(withoutInitials));
    this.#soundingLike = indexBySound(names);
  }

  has(name: string): boolean {
    return this.#spellings.has(withoutInitials(name));
  }

  /** The likeliest first. */
  suspectsIn(words: readonly Word[]): Suspect[] {
    const mentions = [...mentionsIn(words)];
    const right = mentions.filter(({ text }) => this.has(text));
    const suspects = mentions.flatMap((heard) => {
      if (right.includes(heard) || (heard.confidence >= SURE && !hasCapital(heard.text))) return [];
      const within = right.filter((other) => other.words.some((word) => heard.words.includes(word)));
      // Words that are already as hinted may only become part of a longer name.
      return this.#soundingLike(heard.letters)
        .filter((name) => name.letters === heard.letters || within.every((other) => isPartOf(other, name)))
        .map((name) => ({ heard, name, alike: likeness(heard.letters, name.letters) }));
    });
    return suspects.filter(({ alike }) => alike >= ALIKE).sort((left, right) => right.alike - left.alike);
  }
}

/** What Whisper is told came before the window. */
export function promptFor(suspects: readonly Suspect[]): string {
  const names = [...new Set(suspects.map(({ name }) => name.text))];
  const whole = names.filter((name) => !names.some((other) => other !== name && other.includes(name)));
  return ` ${whole.slice(0, MOST_PROMPTED).join(', ')}.`;
}

/** `words`, with each suspect replaced where the second hearing has its name. */
export function confirm(
  words: readonly Word[],
  suspects: readonly Suspect[],
  again: readonly Word[],
): Word[] {
  const mentions = [...mentionsIn(again)];
  const corrections = suspects.flatMap(({ heard, name }): Correction[] => {
    const found = mentions.find(
      ({ letters, words: run }) =>
        letters === name.letters &&
        Math.abs(run[0]!.start - heard.words[0]!.start) < SLACK &&
        Math.abs(run.at(-1)!.end - heard.words.at(-1)!.end) < SLACK,
    );
    return found ? [{ heard, name: name.text, confidence: Number(found.confidence.toFixed(2)) }] : [];
  });
  return correct(words, corrections);
}
