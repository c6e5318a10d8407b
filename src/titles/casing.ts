import { Counts } from './counts.ts';
import { englishStem, type Lexicon } from './lexicon.ts';
import { isCapitalised, isMark, type Token } from './tokens.ts';

/** In votes, where each use in the middle of one of the episode's sentences is one vote. */
const USUAL_FORM_VOTES = 1.5;
/** More chapters than one in 30 say a word that is less rare than this. */
const COMMON_RARITY = Math.log(30);

const OWNER = /['’]s$/;

/** Whether a line's capitals mean anything. Captions often have none but `I`, or nothing else. */
function isCased(line: readonly Token[]): boolean {
  const text = line.map((token) => (/^I\b/.test(token.text) ? '' : token.text)).join('');
  return /\p{Lu}/u.test(text) && /[\p{Ll}\p{Lo}]/u.test(text);
}

function opensSentence(line: readonly Token[], index: number): boolean {
  return index === 0 || line[index - 1]!.text === '.' || line[index - 1]!.text === '?';
}

/** How words, and pairs of words, are written where no sentence's start forces a capital. */
export class Spellings {
  readonly forms = new Map<string, Counts>();

  /** Pairs are counted only when `countsPair` wants them, since most pairs are no names. */
  add(line: readonly Token[], countsPair: (first: Token, second: Token) => boolean = isNamePair): void {
    if (!isCased(line)) return;
    line.forEach((token, index) => {
      if (isMark(token) || opensSentence(line, index)) return;
      const next = line[index + 1];
      this.#count(token.key.replace(OWNER, ''), token.text.replace(OWNER, ''));
      if (next && countsPair(token, next)) this.#count(pairKey(token, next), `${token.text} ${next.text}`);
    });
  }

  #count(key: string, form: string): void {
    if (!this.forms.has(key)) this.forms.set(key, new Counts());
    this.forms.get(key)!.add(form);
  }
}

export function pairKey(first: Token, second: Token): string {
  return `${first.key} ${second.key}`;
}

function isNamePair(first: Token, second: Token): boolean {
  return isCapitalised(first.text) && isCapitalised(second.text) && !/^I\b/.test(second.text);
}

function electForm(votes: Counts | undefined, usual: string | undefined): string | undefined {
  let winner = { form: usual, votes: usual ? USUAL_FORM_VOTES + (votes?.count(usual) ?? 0) : 0 };
  for (const [form, count] of votes ?? []) if (count > winner.votes) winner = { form, votes: count };
  return winner.form;
}

/**
 * Writes each word as it would stand in the middle of a sentence: names gain their capitals, and other
 * words lose those that came from a sentence's start or a recogniser's slip.
 */
export function restoreCase(lines: readonly Token[][], lexicon?: Lexicon): void {
  const usualForm = (key: string): string | undefined => lexicon?.usualForm(key);
  const isCommon = (key: string): boolean =>
    (lexicon?.rarity(englishStem(key)) ?? Infinity) < COMMON_RARITY && (usualForm(key) ?? key) === key;
  const spellings = new Spellings();
  for (const line of lines) spellings.add(line);

  for (const line of lines) {
    const cased = isCased(line);
    const forms = line.map((token, index) => {
      const word = token.text.replace(OWNER, '');
      const key = token.key.replace(OWNER, '');
      const votes = spellings.forms.get(key);
      if (cased && word !== key && !opensSentence(line, index)) {
        const inName = [line[index - 1], line[index + 1]].some(
          (other) => other && other !== line[0] && isNamePair(token, other),
        );
        // `US` beside `us`, or `Will` beside `will`.
        const recurs = (votes?.count(word) ?? 0) > Math.max(1, (votes?.count(key) ?? 0) / 4);
        if (inName || recurs || /\p{Lu}{2}/u.test(word)) return token.text;
      }
      // However often the episode says "New York" or "the US", "new" and "us" stay as they are.
      if (word === key && isCommon(key)) return token.text;
      const form = electForm(votes, usualForm(key)) ?? (cased ? word : key);
      return form + token.text.slice(word.length).toLowerCase();
    });
    for (let index = 1; index < line.length; index++) {
      const key = pairKey(line[index - 1]!, line[index]!);
      const capitalsHidden = !cased || opensSentence(line, index - 1);
      const pair = electForm(capitalsHidden ? spellings.forms.get(key) : undefined, usualForm(key));
      if (pair) forms.splice(index - 1, 2, ...pair.split(' '));
    }
    for (const [index, token] of line.entries()) token.text = forms[index]!;
  }
}
