import { longestCommonSubsequence } from '../core/subsequence.ts';
import { precisionRecall } from './precision-recall.ts';

/** A run of letters and digits; or one Chinese or Japanese character, since those scripts have no spaces. */
const WORD =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{M}\p{N}])+/gu;

export function lowerCaseWords(text: string): string[] {
  return text.normalize().toLowerCase().match(WORD) ?? [];
}

/** The ROUGE-L F-measure of a title, over lower-cased words with no stemming. A title without words scores 0. */
export function rougeL(reference: string, predicted: string): number {
  const expected = lowerCaseWords(reference);
  const written = lowerCaseWords(predicted);
  if (written.length === 0) return 0;
  return precisionRecall(longestCommonSubsequence(expected, written), written.length, expected.length).f1;
}
