import { collapseSpaces, splitAtSpaces } from './markup.ts';
import { borrowTimes } from './match.ts';
import type { DraftCue, DraftWord } from './reader.ts';
import { HAS_UNSPACED, splitWords } from './scripts.ts';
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

/** For each of the words that spell `text`, whether it follows the one before with no space. */
export function joinedWords(text: string, words: readonly DraftWord[]): boolean[] {
  let end = 0;
  return words.map((word, index) => {
    const joined = index > 0 && text.startsWith(word.text, end);
    end += word.text.length + (joined || index === 0 ? 0 : 1);
    return joined;
  });
}

/** Aligners time each character of Chinese and Japanese, and so each letter of the names and numbers in them. */
function asWritten(text: string, pieces: DraftWord[]): DraftWord[] {
  const joined = joinedWords(text, pieces);
  const words: DraftWord[] = [];
  for (const [index, piece] of pieces.entries()) {
    const last = words.at(-1);
    if (
      last &&
      joined[index] &&
      !HAS_UNSPACED.test(last.text + piece.text) &&
      !/[。？！、，]$/.test(last.text)
    ) {
      Object.assign(last, {
        text: last.text + piece.text,
        start: last.start ?? piece.start,
        end: piece.end ?? last.end,
      });
    } else words.push({ ...piece });
  }
  return words;
}

/** Timed words that spell `text`. Lists of words often lack its punctuation, or a later correction. */
export function wordsFor(text: string, words: DraftWord[]): DraftWord[] | undefined {
  if (words.length === 0) return undefined;
  const texts = splitAtSpaces(text);
  if (texts.length === words.length) return words.map((word, index) => ({ ...word, text: texts[index]! }));
  const spelt = words.map((word) => word.text).join('');
  return spelt === texts.join('') ? asWritten(text, words) : borrowTimes(texts, words).words;
}

/** Some editors give each space and each punctuation mark a segment, like each word. */
export function joinLoosePieces(pieces: DraftCue[]): DraftCue[] {
  const isSpace = (piece?: DraftCue): boolean => piece !== undefined && /^\s+$/.test(piece.text);
  const hasSpaces = pieces.filter(isSpace).length > pieces.length / 5;
  const joined: DraftCue[] = [];
  for (const [index, piece] of pieces.entries()) {
    const [last, before] = [joined.at(-1), pieces[index - 1]];
    const text = collapseSpaces(piece.text);
    const touches =
      hasSpaces &&
      !isSpace(before) &&
      before?.speaker === piece.speaker &&
      !/^\s/.test(piece.text) &&
      !(endsWithStop(last?.text ?? '') && /^\p{Lu}./u.test(text));
    if (!text) continue;
    if (last && !last.words && CLOSING_PUNCTUATION.test(text)) last.text += text;
    else if (last && !last.words && touches)
      Object.assign(last, { text: last.text + text, end: piece.end ?? last.end });
    else joined.push({ ...piece, text });
  }
  return joined;
}

/** Cues from a list of words, with the punctuation of the whole `text` beside it where the words have none. */
export function punctuatedCues(words: DraftCue[], text = ''): DraftCue[] {
  const written = splitWords(collapseSpaces(text)).map((word) => word.text);
  const stops = (texts: string[]): number => texts.filter(endsWithStop).length;
  if (stops(words.map((word) => word.text)) >= stops(written) / 2) return cuesFromWords(words);
  // A text of another length is a summary or an excerpt.
  const letters = (some: string): number => some.replace(/[^\p{L}\p{N}]/gu, '').length;
  if (Math.abs(letters(words.map((word) => word.text).join('')) / letters(text) - 1) > 0.2)
    return cuesFromWords(words);
  const timed =
    written.length === words.length
      ? words.map((word, n) => ({ ...word, text: written[n]! }))
      : borrowTimes(written, words).words;
  if (HAS_UNSPACED.test(text)) {
    return [{ text: collapseSpaces(text), start: words[0]!.start, end: words.at(-1)!.end, words: timed }];
  }
  return cuesFromWords(withSpeakers(timed, words));
}

/** Gives words the speaker of the last turn that starts by them. Both are in order of time. */
export function withSpeakers(words: DraftCue[], turns: Pick<DraftCue, 'start' | 'speaker'>[]): DraftCue[] {
  let turn = 0;
  return words.map((word) => {
    while ((turns[turn + 1]?.start ?? Infinity) <= (word.start ?? -1)) turn++;
    return { ...word, speaker: word.speaker ?? turns[turn]?.speaker };
  });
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
