// Whisper invents text for noise, skips passages, stops early and falls into loops. A loop is cut off as
// it is decoded, so all but the first of these show as speech that has no words, which is then heard again.
import { mean, sum } from '../core/statistics.ts';
import { overlap, type Span } from '../core/time.ts';
import type { Word } from '../core/transcript.ts';
import type { Utterance } from './utterances.ts';
import type { Reading } from './whisper/batch.ts';
import { halve, type Window } from './windows.ts';

/** One try at a window. */
export interface Attempt {
  window: Window;
  /** How many tries at this speech came before. */
  retries: number;
  /** The best words from those tries. */
  earlier: Word[];
}

const MOST_RETRIES = 2;
/** Seconds of speech without a word that make a skipped passage. */
const SKIPPED = 1.5;
/** Seconds of such a passage that an utterance must hold to be heard again. */
const TOUCHED = 0.25;
/** A shorter utterance with no words is more likely a cough or a bark than a passage. */
const BLIP = 0.6;

/** Whether a reading is more likely made up than heard. Speech that once gave no words is held to more. */
export function isInvented({ tokens, noSpeech }: Omit<Reading, 'language'>, { retries }: Attempt): boolean {
  const logProbability = mean(tokens.map(({ probability }) => Math.log(probability)));
  const [unsure, silent] = [logProbability < -1, noSpeech > 0.5];
  return logProbability < -2.5 || (retries > 0 ? unsure || silent : unsure && silent);
}

/** The runs of utterances that hold speech for which there are no words. */
function skippedRuns(window: Window, words: Word[]): Window[] {
  const passages = window.filter(({ start, end }) => end - start >= BLIP);
  const skipped = new Set<Span>();
  for (let index = 0; index <= words.length; index++) {
    const gap = { start: words[index - 1]?.end ?? -Infinity, end: words[index]?.start ?? Infinity };
    if (sum(passages.map((utterance) => overlap(utterance, gap))) < SKIPPED) continue;
    const touches = (utterance: Span): boolean =>
      overlap(utterance, gap) >= Math.min(TOUCHED, utterance.end - utterance.start);
    for (const utterance of window.filter(touches)) skipped.add(utterance);
  }
  const runs: Utterance[][] = [];
  for (const [index, utterance] of window.entries()) {
    if (!skipped.has(utterance)) continue;
    if (skipped.has(window[index - 1]!)) runs.at(-1)!.push(utterance);
    else runs.push([utterance]);
  }
  return runs;
}

function startsIn(window: Window, { start }: Word): boolean {
  return start >= window[0]!.start && start < window.at(-1)!.end;
}

/** Splits an attempt's words into those that stand, and further attempts at what they leave out. */
export function settleAttempt(
  { window, retries, earlier }: Attempt,
  heard: Word[],
): { settled: Word[]; again: Attempt[] } {
  const words = heard.length > earlier.length ? heard : earlier;
  const runs = retries < MOST_RETRIES ? skippedRuns(window, words) : [];
  // The same audio would give the same reading.
  const windows = runs[0]?.length !== window.length ? runs : window.length > 1 ? halve(window) : [];
  return {
    settled: words.filter((word) => !windows.some((part) => startsIn(part, word))),
    again: windows.map((part) => ({
      window: part,
      retries: retries + 1,
      earlier: words.filter((word) => startsIn(part, word)),
    })),
  };
}
