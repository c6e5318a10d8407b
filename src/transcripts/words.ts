import { collapseSpaces, splitAtSpaces } from './markup.ts';
import { borrowTimes } from './match.ts';
import type { DraftCue, DraftWord } from './reader.ts';
import { HAS_UNSPACED } from './scripts.ts';
import { endsWithStop } from './timing.ts';

/** Seconds between two words that part them into two cues. */
const PAUSE = 1;
const CLOSING_PUNCTUATION = /^[.,!?;:%…。，、？！)\]”]+$/;

/** A word is seldom over twenty pieces long, so fewer spaces than that are stray ones. Some scripts have none. */
function opensWithSpaces(pieces: DraftCue[]): boolean {
  const texts = pieces.map(({ text }) => text).filter((text) => !HAS_UNSPACED.test(text));
  return texts.filter((text) => /^ \S/.test(text)).length > texts.length / 20;
}

/**
 * Joins a recogniser's pieces into words. Punctuation goes on the word before it. Where words open with a
 * space, as Whisper's do, a piece without one carries on the word before it.
 */
export function joinPieces(pieces: DraftCue[]): DraftCue[] {
  const spaced = opensWithSpaces(pieces);
  const words: DraftCue[] = [];
  let open = false;
  for (const piece of pieces) {
    const text = collapseSpaces(piece.text);
    const last = words.at(-1);
    const carriesOn = spaced && open && !/^\s/.test(piece.text) && !HAS_UNSPACED.test(text);
    open = /\S/.test(piece.text.slice(-1));
    if (!text) continue;
    if (last && CLOSING_PUNCTUATION.test(text)) last.text += text;
    else if (last && carriesOn) Object.assign(last, { text: last.text + text, end: piece.end ?? last.end });
    else words.push({ ...piece, text });
  }
  return words;
}

/** Timed words that spell `text`. Lists of words often lack its punctuation, or a later correction. */
export function wordsFor(text: string, words: DraftWord[]): DraftWord[] | undefined {
  if (words.length === 0) return undefined;
  const texts = splitAtSpaces(text);
  if (texts.length === words.length) return words.map((word, index) => ({ ...word, text: texts[index]! }));
  const spelt = words.map((word) => word.text).join('');
  return spelt === texts.join('') ? words : borrowTimes(texts, words).words;
}

/** Groups words, in order of time, into cues that end at a full stop, a pause or a new speaker. */
export function cuesFromWords(words: DraftCue[]): DraftCue[] {
  const groups: DraftCue[][] = [];
  let speaker: string | undefined;
  words.forEach((word, index) => {
    const last = words[index - 1];
    const paused = (word.start ?? 0) - (last?.end ?? Infinity) > PAUSE;
    if (!last || paused || endsWithStop(last.text) || (word.speaker ?? speaker) !== speaker) groups.push([]);
    groups.at(-1)!.push(word);
    speaker = word.speaker ?? speaker;
  });
  return groups.map((group) => ({
    text: group.map(({ text }) => text).join(' '),
    start: group.find(({ start }) => start !== undefined)?.start,
    end: group.at(-1)!.end,
    speaker: group[0]!.speaker,
    words: group,
  }));
}
