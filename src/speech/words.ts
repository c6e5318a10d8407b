import { clamp } from '../core/statistics.ts';
import { roundToMillisecond } from '../core/time.ts';
import type { Word } from '../core/transcript.ts';
import type { Token } from './whisper/batch.ts';
import type { Spell } from './whisper/vocabulary.ts';
import { locate, type Window } from './windows.ts';

/** Languages that are written without spaces between words. */
const UNSPACED = new Set(['zh', 'yue', 'ja', 'th', 'lo', 'km', 'my', 'bo']);
/** How far a word may reach before and after the peaks of its attention, in seconds. */
const REACH = { before: 0.6, after: 0.9 };
/** A word this near to the edge of its utterance, with none between, starts or ends on that edge. */
const SNAP = 0.8;
/** A pause within a sentence is seldom longer than this. */
const BREATH = 0.8;

interface Spelled {
  text: string;
  tokens: Token[];
}

/** The shortest runs of tokens that make whole characters. */
function* piecesOf(tokens: Token[], spell: Spell): Generator<Spelled> {
  let run: Token[] = [];
  for (const token of tokens) {
    run.push(token);
    const text = spell(run.map(({ id }) => id));
    // A character has at most four bytes, so one that is still open by now will never close.
    if (text.endsWith('\uFFFD') && run.length < 8) continue;
    yield { text: text.replaceAll('\uFFFD', ''), tokens: run };
    run = [];
  }
}

/** Words with their punctuation, and with only the tokens that are spoken: the others listen to pauses. */
function spellWords(tokens: Token[], spell: Spell, language: string): Spelled[] {
  const words: Spelled[] = [];
  for (const { text, tokens: run } of piecesOf(tokens, spell)) {
    const spoken = /[\p{L}\p{N}\p{M}%&]/u.test(text) ? run : [];
    const last = words.at(-1);
    const unspacedStart =
      UNSPACED.has(language) && /^(?![a-z])\p{L}/iu.test(text) && !/\w$/.test(last?.text ?? '');
    // An opening quote or currency sign waits for its word.
    if (last && (last.tokens.length === 0 || !(/^\s/.test(text) || unspacedStart))) {
      last.text += text;
      last.tokens.push(...spoken);
    } else {
      words.push({ text, tokens: [...spoken] });
    }
  }
  return words.filter((word) => word.tokens.length > 0);
}

/** Whisper's probability for all of a word's tokens, to two places. */
function confidenceOf(tokens: Token[]): number {
  return Math.round(tokens.reduce((product, { probability }) => product * probability, 100)) / 100;
}

/** The token that a word is timed from: after any long gap. A word that straddled skipped speech would hide the gap. */
function openingOf(tokens: Token[]): Token {
  const isApart = ({ peak }: Token, index: number): boolean =>
    peak - (tokens[index - 1]?.peak ?? -Infinity) > REACH.before + REACH.after;
  return tokens.findLast(isApart)!;
}

/** The words of a window's tokens, in the episode's time. Those beside a pause meet it exactly. */
export function toWords(tokens: Token[], window: Window, spell: Spell, language: string): Word[] {
  const placed = spellWords(tokens, spell, language).map(({ text, tokens: spoken }) => {
    const [first, last] = [openingOf(spoken), spoken.at(-1)!];
    const [opening, closing] = [locate(window, first.peak), locate(window, last.peak)];
    return {
      text: text.trim(),
      start: Math.max(first.start, first.peak - REACH.before) + opening.shift,
      end: Math.min(last.end, last.peak + REACH.after) + closing.shift,
      confidence: confidenceOf(spoken),
      opens: opening.utterance,
      closes: closing.utterance,
    };
  });
  return placed.map(({ text, start, end, confidence, opens, closes }, index) => {
    const onOnset = placed[index - 1]?.closes !== opens && start - opens.start < SNAP;
    const onOffset = placed[index + 1]?.opens !== closes && closes.end - end < SNAP;
    return {
      text,
      start: roundToMillisecond(onOnset ? opens.start : clamp(start, opens.start, opens.end - 0.02)),
      end: roundToMillisecond(onOffset ? closes.end : clamp(end, closes.start + 0.02, closes.end)),
      confidence,
    };
  });
}

/**
 * Joins the runs of words from all windows. Whisper tends to close a window with a full stop, which goes
 * if the next window soon carries on in lower case.
 */
export function joinRuns(runs: Word[][]): Word[] {
  const closers = new Set(runs.map((run) => run.at(-1)));
  const words = runs.flat().sort((left, right) => left.start - right.start);
  return words.map((word, index) => {
    const next = words[index + 1];
    const carriesOn =
      closers.has(word) && next && next.start - word.end < BREATH && /^\p{Ll}+\P{L}*$/u.test(next.text);
    return carriesOn ? { ...word, text: word.text.replace(/^([^.]+)\.+$/, '$1') } : word;
  });
}
