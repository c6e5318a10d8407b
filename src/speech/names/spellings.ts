// Whisper hears each window afresh, and so spells a name that it doesn't know in several ways.
import { sum } from '../../core/statistics.ts';
import type { Word } from '../../core/transcript.ts';
import { likeness, soundOf } from '../../transcripts/sounds.ts';
import type { Hints } from './hints.ts';
import { type Correction, correct, indexBySound, type Mention, mentionsIn } from './mentions.ts';

/** How alike two spellings of a name are: if they sound the same, if a consonant differs, and if one was a guess. */
const ALIKE = { sameSound: 0.7, otherSound: 0.8, guess: 0.55 };
/** Shorter names that are spelt alike are as often two names. */
const FEWEST_LETTERS = 5;
/** A spelling that Whisper was ever so sure of is a name of its own. One that it was never surer of is a guess. */
const CONFIDENCE = { sure: 0.8, guess: 0.15 };
/** The spelling that stays must have this much support, and so many times the other's. */
const SUPPORT = { least: 0.6, majority: 1.5 };

interface Spelling {
  text: string;
  letters: string;
  mentions: Mention[];
  /** The sum of its mentions' confidences. */
  support: number;
  /** The highest of them. */
  surest: number;
}

function spellingsIn(words: readonly Word[]): Spelling[] {
  const byText = new Map<string, Mention[]>();
  const runs = words.reduce<Word[][]>(
    (found, word) => {
      if (/^\P{L}*\p{Lu}/u.test(word.text)) found.at(-1)!.push(word);
      else if (found.at(-1)!.length > 0) found.push([]);
      return found;
    },
    [[]],
  );
  for (const mention of runs.flatMap((run) => [...mentionsIn(run)])) {
    if (mention.letters.length < FEWEST_LETTERS) continue;
    if (!byText.get(mention.text)?.push(mention)) byText.set(mention.text, [mention]);
  }
  return [...byText].map(([text, mentions]) => ({
    text,
    letters: mentions[0]!.letters,
    mentions,
    support: sum(mentions.map(({ confidence }) => confidence)),
    surest: mentions.reduce((highest, { confidence }) => Math.max(highest, confidence), 0),
  }));
}

function isSlipFor({ letters: slip, surest }: Spelling, { letters: name }: Spelling): boolean {
  if (slip === name) return true;
  // One has an ending or a word more, or is another form of the same word.
  if (slip.includes(name) || name.includes(slip) || /\d/.test(slip + name)) return false;
  if (surest <= CONFIDENCE.guess) return likeness(slip, name) >= ALIKE.guess;
  return likeness(slip, name) >= (soundOf(slip) === soundOf(name) ? ALIKE.sameSound : ALIKE.otherSound);
}

/** Gives each name the spelling with the most support. Words that are common or hinted are no slips. */
export function unifySpellings(
  words: readonly Word[],
  isCommon: (word: string) => boolean,
  hints?: Hints,
): Word[] {
  const isRare = (word: string): boolean => !isCommon(word) && !isCommon(word.toLowerCase());
  const spellings = spellingsIn(words)
    .filter(({ text }) =>
      text
        .replace(/['’]\p{Ll}+/gu, '')
        .split(' ')
        .some(isRare),
    )
    .sort((left, right) => right.support - left.support);
  const soundingLike = indexBySound(spellings.filter(({ support }) => support >= SUPPORT.least));
  const corrections = spellings.flatMap((slip): Correction[] => {
    if (slip.surest >= CONFIDENCE.sure || hints?.has(slip.text)) return [];
    const merit = (name: Spelling): number => name.support * likeness(slip.letters, name.letters);
    const [best] = soundingLike(slip.letters)
      .filter((name) => name.support >= SUPPORT.majority * slip.support && isSlipFor(slip, name))
      .sort((left, right) => merit(right) - merit(left));
    if (!best) return [];
    const confidence = Number((best.support / best.mentions.length).toFixed(2));
    return slip.mentions.map((heard) => ({ heard, name: best.text, confidence }));
  });
  return correct(words, corrections);
}
