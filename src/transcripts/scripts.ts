/** The letters of scripts that leave no spaces between words, as the inside of a Unicode character class. */
export const UNSPACED_LETTERS =
  '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';

export const HAS_UNSPACED = new RegExp(`[${UNSPACED_LETTERS}]`, 'u');

let wordSegmenter: Intl.Segmenter | undefined;

/** Splits at spaces, and between the words of scripts that have none. Punctuation stays on its word. */
export function splitWords(text: string): { text: string; joined: boolean }[] {
  return (text.match(/\S+/g) ?? []).flatMap((run) => {
    if (!HAS_UNSPACED.test(run)) return { text: run, joined: false };
    wordSegmenter ??= new Intl.Segmenter(undefined, { granularity: 'word' });
    const words: string[] = [];
    // The segmenter slows down on long strings.
    for (const part of run.match(/.{1,500}/gu)!) {
      for (const { segment, isWordLike } of wordSegmenter.segment(part)) {
        words.push(isWordLike ? segment : (words.pop() ?? '') + segment);
      }
    }
    return words.map((word, index) => ({ text: word, joined: index > 0 }));
  });
}
