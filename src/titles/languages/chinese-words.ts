// Splits Chinese into words. `Intl.Segmenter` joins pronouns to what follows them, and knows no parts of speech.
import { tag } from 'jieba-wasm';
import { Converter } from 'opencc-js/t2cn';
import { Counts } from '../counts.ts';
import { Tag, type Token } from '../tokens.ts';

/** Its key is in simplified characters, which the dictionaries hold, and its text is as it was written. */
export interface ChineseWord extends Token {
  /** jieba's part of speech, which belongs to the word and not to this use of it. `x` is for unknown words. */
  part: string;
}

export const simplify = Converter({ from: 'tw', to: 'cn' });

const HAN = /^\p{sc=Han}+$/u;
const HESITATION = /^[嗯呃唔]+$/;
/** Pronouns, particles, prepositions, conjunctions, numerals and the like never form part of a term. */
const CLOSED_CLASS = /^[rupcyeomtf]/;
/** An unknown word with one of these characters is a scrap of a clause, such as 我要 or 很难. */
export const GRAMMATICAL =
  /[我你他她它是有在不没了着就也都很还又会要说去来个这那叫做想讲给到太最更挺再才较像的啊吧呢]/;
/** Two pieces are one word when they come together this often, and in this share of each one's uses. */
const COHESION = { times: 3, ofRarer: 0.5, ofCommoner: 0.04 };

function cutRun(run: readonly Token[]): ChineseWord[] {
  const written = [...run.map(({ text }) => text).join('')];
  return tag(simplify(written.join('')), true).map(({ word, tag: part }, index) => ({
    text: written.splice(0, [...word].length).join(''),
    key: word,
    tag: Tag.other,
    joined: index > 0 || run[0]!.joined,
    part,
  }));
}

function cutLine(line: readonly Token[]): ChineseWord[] {
  const isCuttable = (token: Token): boolean => HAN.test(token.text) && !token.hinted && !token.doubtful;
  const words: ChineseWord[] = [];
  for (let start = 0, end = 1; start < line.length; start = end++) {
    if (!isCuttable(line[start]!)) {
      words.push({ ...line[start]!, key: simplify(line[start]!.key), part: 'x' });
      continue;
    }
    while (line[end]?.joined && isCuttable(line[end]!)) end++;
    words.push(...cutRun(line.slice(start, end)));
  }
  return words.filter(({ key }) => !HESITATION.test(key));
}

function couldBeOneWord(first: ChineseWord, second: ChineseWord): boolean {
  const isPiece = ({ key, part, hinted, doubtful }: ChineseWord): boolean =>
    /^\p{L}+$/u.test(key) && !CLOSED_CLASS.test(part) && !GRAMMATICAL.test(key) && !hinted && !doubtful;
  return (
    second.joined && [first, second].some(({ key }) => key.length === 1) && isPiece(first) && isPiece(second)
  );
}

/** The dictionary lacks new words, such as 穿搭 and 大模型, and leaves them in pieces. */
function joinPieces(lines: readonly ChineseWord[][]): void {
  const uses = Counts.of(lines.flat().map(({ key }) => key));
  const together = Counts.of(
    lines.flatMap((line) =>
      line.slice(1).flatMap((word, at) => (couldBeOneWord(line[at]!, word) ? line[at]!.key + word.key : [])),
    ),
  );
  for (const line of lines) {
    for (let at = 0; at + 1 < line.length; at++) {
      const [first, second] = [line[at]!, line[at + 1]!];
      const key = first.key + second.key;
      const alone = [uses.count(first.key), uses.count(second.key)];
      const needed = Math.max(
        COHESION.times,
        COHESION.ofRarer * Math.min(...alone),
        COHESION.ofCommoner * Math.max(...alone),
      );
      if (together.count(key) < needed || !couldBeOneWord(first, second)) continue;
      // A whole word and then a verb open a clause, however often they are said: 阳光打, 喜欢看.
      const part = first.key.length > 1 && second.key.length === 1 && second.part === 'v' ? 'd' : 'x';
      line.splice(at, 2, { ...first, key, text: first.text + second.text, part });
    }
  }
}

/** An episode's lines, cut anew. */
export function chineseWords(lines: readonly (readonly Token[])[]): ChineseWord[][] {
  const words = lines.map(cutLine);
  // A name may be in three or four pieces.
  joinPieces(words);
  joinPieces(words);
  return words;
}
