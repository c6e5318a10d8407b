// A chapter's summary is one of its own sentences, so it can't say what the chapter doesn't.
import { sum } from '../core/statistics.ts';
import { dot } from '../nn/tensor.ts';
import { best } from './counts.ts';
import type { Keywords } from './keywords.ts';
import type { Line, Passage } from './passages.ts';
import { withoutFillers } from './speech.ts';
import { isObscene } from './style.ts';
import { capitalise, isMark, Tag, type Token, textOf } from './tokens.ts';

const WORDS = { fewest: 7, most: 36 };
/** Sentences that quote, break off or hold an aside can't be cleaned without changing their sense. */
const TANGLED = /["“”«»„()[\]—…]|--|\.{3}|\s[-–]\s|\w-\s/;
/** An English sentence that opens so leans on the one before it. */
const LEANS =
  /^(?:it|that|this|th[eo]se|they|he|she|his|her|their|which|because|or|then|who|where|like)(?:'\w+)?$/;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;
/** Added to a sentence's cosine with its chapter. */
const WORTH = { keywords: 0.35, leaning: -0.12, question: -0.15, unfinished: -0.2, eachComma: -0.025 };

function write(tokens: readonly Token[]): string {
  const text = capitalise(textOf(tokens));
  return `“${UNSPACED.test(text) ? text.replace(/,/g, '，').replace(/\.$/, '。').replace(/\?$/, '？') : text}”`;
}

/** The sentence that best stands for a chapter, cleaned and in quotation marks, if any can stand alone. */
export function tellingQuotation({ lines, centre }: Passage, keywords: Keywords): string | undefined {
  const quotable = lines.flatMap((line) => {
    const tokens = withoutFillers(line.tokens);
    const words = tokens.filter((token) => !isMark(token));
    const fits = words.length >= WORDS.fewest && words.length <= WORDS.most;
    const isClean =
      !TANGLED.test(line.sentence.text) && !words.some((word) => isObscene(word) || word.doubtful);
    return fits && isClean ? { ...line, tokens } : [];
  });
  const worth = ({ tokens, stems, vector }: Line): number => {
    const last = tokens.at(-1)!.tag;
    return (
      dot(vector, centre) +
      WORTH.keywords * Math.min(1, sum([...new Set(stems)].map((stem) => keywords.get(stem ?? '') ?? 0))) +
      WORTH.leaning * Number(LEANS.test(tokens[0]!.key)) +
      (last === Tag.asks ? WORTH.question : last === Tag.stop ? 0 : WORTH.unfinished) +
      WORTH.eachComma * tokens.filter(({ tag }) => tag === Tag.pause).length
    );
  };
  const [line] = best(quotable, 1, worth);
  return line && write(line.tokens);
}
