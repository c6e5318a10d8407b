// Finds the words that a recogniser may have misheard.
import type { Sentence } from '../core/transcript.ts';
import { Counts } from './counts.ts';
import { isEnglishWord } from './dictionary.ts';
import { EVERYDAY_RARITY, englishStem, type Lexicon } from './lexicon.ts';
import { type Token, tokenise } from './tokens.ts';

/**
 * The probability under which a word is as often wrong as right. The recogniser gives little to any rare word, such
 * as "waggle", so one that the dictionary has needs less, and one that is neither a word nor a name needs more.
 */
const DOUBTFUL = { word: 0.25, other: 0.4, nonWord: 0.7 };

/** By stem, the highest probability that the recogniser gave it. */
function surestHearings(sentences: readonly Sentence[]): Map<string, number> {
  const surest = new Map<string, number>();
  for (const { text, confidence = 1 } of sentences.flatMap(({ words = [] }) => words)) {
    for (const stem of tokenise(text).map(({ key }) => englishStem(key)))
      surest.set(stem, Math.max(confidence, surest.get(stem) ?? 0));
  }
  return surest;
}

function isKnown(key: string, lexicon: Lexicon): boolean {
  return key
    .replace(/'s$/, '')
    .split('-')
    .every((part) => lexicon.rarity(englishStem(part)) < Infinity || isEnglishWord(part));
}

/** `lexicon` is for English. */
export function markDoubtful(
  sentences: readonly Sentence[],
  spoken: readonly Token[][],
  lexicon?: Lexicon,
): void {
  if (!sentences.some(({ words }) => words?.some(({ confidence }) => confidence !== undefined))) return;
  const surest = surestHearings(sentences);
  const tokens = spoken.flat();
  const counts = Counts.of(tokens.map(({ key }) => englishStem(key)));
  const isDoubtful = ({ text, key }: Token): boolean => {
    const stem = englishStem(key);
    const [probability, isOnce] = [surest.get(stem) ?? 1, counts.count(stem) === 1];
    if (!lexicon) return isOnce && probability < DOUBTFUL.other;
    // The recogniser is often unsure of an everyday word, as between "and" and "in", and no harm comes of it.
    if (probability >= DOUBTFUL.nonWord || lexicon.rarity(stem) < EVERYDAY_RARITY) return false;
    const isPlain = /^[a-z'-]+$/.test(text);
    // It may mishear a name in the same way each time.
    if (!isKnown(key, lexicon)) return isPlain || probability < DOUBTFUL.other;
    return isOnce && probability < (isPlain ? DOUBTFUL.word : DOUBTFUL.other);
  };
  for (const token of tokens) if (!token.hinted && isDoubtful(token)) token.doubtful = true;
}
