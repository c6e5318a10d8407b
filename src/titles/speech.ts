// From a transcript to the words that each chapter says.
import { middleOf, type Sentence } from '../core/transcript.ts';
import { restoreCase } from './casing.ts';
import { markDoubtful } from './doubt.ts';
import { fillersFor } from './languages/fillers.ts';
import type { Lexicon } from './lexicon.ts';
import { respell, unifyNames } from './names.ts';
import { withoutSpeakers } from './speakers.ts';
import { isMark, Tag, type Token, tokenise } from './tokens.ts';

/** A recogniser that hears no speech may say one sentence over and over: this often within so many sentences. */
const LOOP = { repeats: 4, within: 12 };

const STOP = { text: Tag.stop, key: Tag.stop, tag: Tag.stop };

function findLoops(sentences: readonly Sentence[]): Set<string> {
  const texts = sentences.map(({ text }) => text);
  const repeats = (text: string, place: number): number =>
    texts.slice(place, place + LOOP.within).filter((other) => other === text).length;
  return new Set(texts.filter((text, place) => repeats(text, place) >= LOOP.repeats));
}

/** In a text without punctuation, the loop lies inside the sentence. */
function isLoop(tokens: readonly Token[]): boolean {
  return tokens.length > 12 && new Set(tokens.map(({ key }) => key)).size * 2.5 < tokens.length;
}

/** For each chapter, the places of the sentences whose middles it holds. */
export function sentencesByChapter(sentences: readonly Sentence[], starts: readonly number[]): number[][] {
  const chapters = starts.map((): number[] => []);
  let chapter = -1;
  sentences.forEach((sentence, place) => {
    while (middleOf(sentence) >= (starts[chapter + 1] ?? Infinity)) chapter++;
    chapters[chapter]?.push(place);
  });
  return chapters;
}

/** A sentence without the words that only keep the talk going. */
export function withoutFillers(line: readonly Token[], language = 'en'): Token[] {
  const { filler, opener, nod, keepsComma } = fillersFor(language);
  const kept: Token[] = [];
  let clause: Token[] = [];
  for (const [place, token] of line.entries()) {
    if (kept.length + clause.length === 0 && (isMark(token) || opener?.test(token.key))) continue;
    clause.push(token);
    if (!isMark(token)) continue;
    const words = clause
      .slice(0, -1)
      .map(({ key }) => key)
      .join(' ');
    // A filler that ends the sentence leaves its mark in place of the comma before it.
    if (words && !filler?.test(words)) kept.push(...clause);
    else if (token.text !== ',' && kept.length > 0)
      kept[kept.length - 1] = nod?.test(words) ? { ...token, ...STOP } : token;
    else if (words && kept.at(-1)?.text === ',' && keepsComma?.test(line[place + 1]?.key ?? '') === false)
      kept.pop();
    clause = [];
  }
  return [...kept, ...clause];
}

/** Each sentence's words, cased and spelt as a title would have them. A recogniser's loops have none. */
export function cleanSentences(sentences: readonly Sentence[], lexicon?: Lexicon, hints?: string): Token[][] {
  const loops = findLoops(sentences);
  const heard = sentences
    .map(({ text }) => (loops.has(text) ? [] : tokenise(text)))
    .map((tokens) => (isLoop(tokens) ? [] : tokens));
  const spoken = lexicon ? withoutSpeakers(heard, lexicon) : heard;
  restoreCase(spoken, lexicon);
  if (lexicon) unifyNames(spoken, lexicon);
  if (hints) respell(spoken, hints, lexicon);
  markDoubtful(sentences, spoken, lexicon);
  return spoken;
}
