// A chapter's summary is one of its own sentences, so it can't say what the chapter doesn't.
import { sum } from '../core/statistics.ts';
import { dot } from '../nn/tensor.ts';
import { merit } from './assign.ts';
import { best, Counts } from './counts.ts';
import { type Described, type Judge, judgeDraft } from './judge.ts';
import { fillersFor } from './languages/fillers.ts';
import type { Line } from './passages.ts';
import { withoutFillers } from './speech.ts';
import { isObscene } from './style.ts';
import type { Reading } from './titler.ts';
import { capitalise, isCapitalised, isContent, isMark, Tag, type Token, textOf } from './tokens.ts';
import type { Features } from './trees.ts';

const WORDS = { fewest: 7, most: 36 };
/** Sentences that quote, break off or hold an aside can't be cleaned without changing their sense. */
const TANGLED = /["“”«»„()[\]—…]|--|\.{3}|\s[-–]\s|\w-\s/;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;
/** Lines in which a chapter states its subject. */
const OPENING = 6;

/** A sentence that could be quoted. `place` is its line's in the chapter. */
interface Quotation extends Described {
  place: number;
}

function write(tokens: readonly Token[]): string {
  const text = capitalise(textOf(tokens));
  return `“${UNSPACED.test(text) ? text.replace(/,/g, '，').replace(/\.$/, '。').replace(/\?$/, '？') : text}”`;
}

/** Whether a sentence is whole, fluent, and makes sense without those around it. `tokens` are without fillers. */
function describeWording(line: Line, tokens: readonly Token[], code: string): Features {
  const { leaning, dangling, personal, pointing, hedge } = fillersFor(code);
  const words = tokens.filter((token) => !isMark(token));
  const keys = words.map(({ key }) => key);
  const count = (pattern?: RegExp): number => Math.min(3, keys.filter((key) => pattern?.test(key)).length);
  const repeats = (items: readonly string[]): number => Math.min(3, items.length - new Set(items).size);
  const last = tokens.at(-1)!.tag;
  return {
    words: words.length / 8 - 2,
    isShort: Number(words.length < 10),
    telling: (6 * words.filter(isContent).length) / words.length - 2,
    names: Math.min(2, words.slice(1).filter((word) => isContent(word) && isCapitalised(word.text)).length),
    opensWithSubject: Number('TDNA'.includes(words[0]!.tag)),
    leaning: Number(leaning?.test(keys[0]!) ?? false),
    question: Number(last === Tag.asks),
    unfinished: Number(
      !isMark(tokens.at(-1)!) || last === Tag.pause || (dangling?.test(keys.at(-1)!) ?? false),
    ),
    pauses: tokens.slice(0, -1).filter(isMark).length / 1.5,
    personal: count(personal),
    pointing: count(pointing),
    hedges: count(hedge),
    fillers: Math.min(2, (line.tokens.length - tokens.length) / 3),
    repeats: repeats(keys) / 1.5,
    restarts: repeats(keys.slice(1).map((key, at) => `${keys[at]} ${key}`)),
  };
}

/** A chapter's quotable sentences, cleaned. `drafts` are the stems of its possible titles. */
export function describeQuotations(
  { episode: { passages, code }, keywords }: Reading,
  index: number,
  drafts: readonly string[][],
): Quotation[] {
  const { lines, centre } = passages[index]!;
  const drafted = Counts.of(drafts.flat());
  return lines.flatMap((line, place) => {
    const tokens = withoutFillers(line.tokens, code);
    const words = tokens.filter((token) => !isMark(token));
    const fits = words.length >= WORDS.fewest && words.length <= WORDS.most;
    if (!fits || TANGLED.test(line.sentence.text) || words.some((word) => isObscene(word) || word.doubtful))
      return [];
    const said = [...new Set(line.stems)].filter((stem) => stem !== undefined);
    const features = {
      bias: 1,
      closeness: 8 * dot(line.vector, centre) - 4,
      keywords: 2 * Math.min(1, sum(said.map((stem) => keywords[index]!.get(stem) ?? 0))),
      drafted: (4 * sum(said.map((stem) => drafted.count(stem)))) / (drafts.flat().length || 1),
      addsToTitle: Math.log1p(said.filter((stem) => !drafted.has(stem)).length),
      // A sentence that runs on is cut in pieces.
      startsMidway: Number(place > 0 && !isMark(lines[place - 1]!.tokens.at(-1)!)),
      early: 2 * Math.exp(-place / OPENING),
      ...describeWording(line, tokens, code),
    };
    return { text: write(tokens), place, features };
  });
}

/** The sentence that best stands for its chapter, in quotation marks. */
export function tellingQuotation(quotations: readonly Quotation[], judge: Judge): string | undefined {
  return best(quotations, 1, (quotation) => merit(judgeDraft(quotation, judge)))[0]?.text;
}
