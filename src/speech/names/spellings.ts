// Whisper hears each window afresh, and so spells a name that it doesn't know in several ways.
import { sum } from '../../core/statistics.ts';
import type { Word } from '../../core/transcript.ts';
import { likeness, soundOf } from '../../transcripts/sounds.ts';
import type { Hints } from './hints.ts';
import { type Correction, correct, indexBySound, type Mention, mentionsIn } from './mentions.ts';

/** How alike two spellings of a name are, if they sound the same, and if a consonant differs. */
const ALIKE = { sameSound: 0.7, otherSound: 0.8 };
/** Shorter names that are spelt alike are as often two names. */
const FEWEST_LETTERS = 5;
/** A spelling that Whisper was ever this sure of is a name of its own. */
const SURE = 0.8;
/** The spelling that stays must have this many times the other's support. */
const MAJORITY = 1.5;

interface Spelling {
  letters: string;
  mentions: Mention[];
  /** The sum of its mentions' confidences. */
  support: number;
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
  return [...byText.values()].map((mentions) => ({
    letters: mentions[0]!.letters,
    mentions,
    support: sum(mentions.map(({ confidence }) => confidence)),
  }));
}

function isSlipFor(slip: string, name: string): boolean {
  if (slip === name) return true;
  // One has an ending or a word more, or is another form of the same word.
  if (slip.includes(name) || name.includes(slip) || /\d/.test(slip + name)) return false;
  return likeness(slip, name) >= (soundOf(slip) === soundOf(name) ? ALIKE.sameSound : ALIKE.otherSound);
}

/** Gives each name the spelling with the most support. Words that are common or hinted are no slips. */
export function unifySpellings(
  words: readonly Word[],
  isCommon: (word: string) => boolean,
  hints?: Hints,
): Word[] {
  const isRare = (text: string): boolean =>
    !isCommon(text) && !isCommon(text.toLowerCase()) && !hints?.has(text);
  const spellings = spellingsIn(words).sort((left, right) => right.support - left.support);
  const soundingLike = indexBySound(spellings.filter(({ mentions }) => mentions.length > 1));
  const corrections = spellings.flatMap(({ letters, mentions, support }): Correction[] => {
    const parts = mentions[0]!.text.split(' ');
    if (mentions.some(({ confidence }) => confidence >= SURE) || !parts.some(isRare)) return [];
    const [best] = soundingLike(letters)
      .filter((other) => other.support >= MAJORITY * support && isSlipFor(letters, other.letters))
      .sort((left, right) => right.support - left.support);
    if (!best) return [];
    const confidence = Number((best.support / best.mentions.length).toFixed(2));
    return mentions.map((heard) => ({ heard, name: best.mentions[0]!.text, confidence }));
  });
  return correct(words, corrections);
}
