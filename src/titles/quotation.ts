// A chapter's summary is one of its own sentences, so it can't say what the chapter doesn't.
import { sum } from '../core/statistics.ts';
import { dot } from '../nn/tensor.ts';
import { best } from './counts.ts';
import type { Keywords } from './keywords.ts';
import { fillersFor } from './languages/fillers.ts';
import type { Line, Passage } from './passages.ts';
import { withoutFillers } from './speech.ts';
import { isObscene } from './style.ts';
import { capitalise, isMark, Tag, type Token, textOf } from './tokens.ts';

/** `telling` counts only words that name something: "In your team, well, of course" has one. */
const WORDS = { fewest: 7, most: 36, telling: 4 };
/** Sentences that quote, break off or hold an aside can't be cleaned without changing their sense. */
const TANGLED = /["“”«»„()[\]—…]|--|\.{3}|\s[-–]\s|\w-\s/;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;
/** Added to a sentence's cosine with its chapter. */
const WORTH = {
  keywords: 0.35,
  leaning: -0.12,
  question: -0.15,
  unfinished: -0.2,
  eachComma: -0.025,
  eachWordShort: -0.06,
};

function write(tokens: readonly Token[]): string {
  const text = capitalise(textOf(tokens));
  return `“${UNSPACED.test(text) ? text.replace(/,/g, '，').replace(/\.$/, '。').replace(/\?$/, '？') : text}”`;
}

/** The sentence that best stands for a chapter, cleaned and in quotation marks, if any can stand alone. */
export function tellingQuotation(
  { lines, centre }: Passage,
  keywords: Keywords,
  language: string,
): string | undefined {
  const { leaning, dangling } = fillersFor(language);
  const quotable = lines.flatMap((line) => {
    const tokens = withoutFillers(line.tokens, language);
    const words = tokens.filter((token) => !isMark(token));
    const fits = words.length >= WORDS.fewest && words.length <= WORDS.most;
    const isClean =
      !TANGLED.test(line.sentence.text) && !words.some((word) => isObscene(word) || word.doubtful);
    return fits && isClean ? { ...line, tokens } : [];
  });
  const worth = ({ tokens, stems, vector }: Line): number => {
    const last = tokens.at(-1)!.tag;
    const isFinished = last === Tag.stop && !dangling?.test(tokens.at(-2)!.key);
    const said = [...new Set(stems)].filter((stem) => stem !== undefined);
    return (
      dot(vector, centre) +
      WORTH.keywords * Math.min(1, sum(said.map((stem) => keywords.get(stem) ?? 0))) +
      WORTH.eachWordShort * Math.max(0, WORDS.telling - said.length) +
      WORTH.leaning * Number(leaning?.test(tokens[0]!.key) ?? false) +
      (last === Tag.asks ? WORTH.question : isFinished ? 0 : WORTH.unfinished) +
      WORTH.eachComma * tokens.filter(({ tag }) => tag === Tag.pause).length
    );
  };
  const [line] = best(quotable, 1, worth);
  return line && write(line.tokens);
}
