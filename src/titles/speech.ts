// From a transcript to the words that each chapter says.
import type { Sentence } from '../core/transcript.ts';
import { restoreCase } from './casing.ts';
import { respell } from './hints.ts';
import type { Lexicon } from './lexicon.ts';
import { type Token, tokenise } from './tokens.ts';

/** A recogniser that hears no speech may say one sentence over and over: this often within so many sentences. */
const LOOP = { repeats: 4, within: 12 };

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
  sentences.forEach(({ start, end }, place) => {
    // A last sentence before a long silence may be timed to run through it.
    const middle = Math.min((start + end) / 2, start + 10);
    while (middle >= (starts[chapter + 1] ?? Infinity)) chapter++;
    chapters[chapter]?.push(place);
  });
  return chapters;
}

/** Each sentence's words, cased and spelt as a title would have them. A recogniser's loops have none. */
export function cleanSentences(sentences: readonly Sentence[], lexicon?: Lexicon, hints?: string): Token[][] {
  const loops = findLoops(sentences);
  const spoken = sentences
    .map(({ text }) => (loops.has(text) ? [] : tokenise(text)))
    .map((tokens) => (isLoop(tokens) ? [] : tokens));
  restoreCase(spoken, (key) => lexicon?.usualForm(key));
  if (hints) respell(spoken, hints, lexicon);
  return spoken;
}
