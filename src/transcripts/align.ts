import { SegueError } from '../core/errors.ts';
import type { Task } from '../core/task.ts';
import { roundToMillisecond } from '../core/time.ts';
import type { Sentence, Transcript, Word } from '../core/transcript.ts';
import { splitAtSpaces } from './markup.ts';
import { borrowTimes } from './match.ts';
import type { DraftWord } from './reader.ts';
import { fillTimes } from './timing.ts';

/** Two episodes of one show agree by a few hundredths; a text and a poor recognition of it, by a third. */
export const LEAST_AGREEMENT = 0.2;
/** A run of this many words that the other side lacks is a missing passage, not a slip of the recogniser. */
const PASSAGE_WORDS = 150;

/** A sentence's own words, or else its text spread over its time. */
export function wordsOf({ text, start, end, words }: Sentence): Word[] {
  if (words?.length) return words;
  const untimed = splitAtSpaces(text).map((word, index) => ({
    text: word,
    start: index ? undefined : start,
  }));
  return fillTimes(untimed, end);
}

/** Where the first long passage that has no times begins. */
function firstStrayPassage(words: DraftWord[]): number | undefined {
  let run = 0;
  for (const [index, word] of words.entries()) {
    run = word.start === undefined ? run + 1 : 0;
    if (run === PASSAGE_WORDS) return index + 1 - run;
  }
  return undefined;
}

/**
 * Gives a text the times of a recognised transcript of the same audio. The text keeps its own words, sentences
 * and speakers. `name` is what messages call it.
 */
export function alignText(
  untimed: Transcript,
  recognised: Transcript,
  name = 'The text',
  task: Task = {},
): Transcript {
  const texts = untimed.sentences.map(({ text }) => splitAtSpaces(text));
  const { words, agreement } = borrowTimes(texts.flat(), recognised.sentences.flatMap(wordsOf));
  if (agreement < LEAST_AGREEMENT) {
    throw new SegueError(
      'input',
      `${name} doesn't match what is said in the audio (${Math.round(agreement * 100)}% of it was heard); give this episode's transcript, or none.`,
    );
  }
  const stray = firstStrayPassage(words);
  if (stray !== undefined) {
    const opening = words.slice(stray, stray + 8).map(({ text }) => text);
    task.onWarning?.({
      code: 'text-not-heard',
      message: `${name} has a passage that was not heard in the audio, from "${opening.join(' ')}"; its times are guesses.`,
    });
  }

  let earliest = 0;
  const timed = fillTimes(words, recognised.duration).map(({ text, start, end }): Word => {
    earliest = Math.max(earliest, roundToMillisecond(start));
    return { text, start: earliest, end: Math.max(earliest, roundToMillisecond(end)) };
  });
  let taken = 0;
  const sentences = untimed.sentences.flatMap((sentence, index) => {
    const own = timed.slice(taken, taken + texts[index]!.length);
    taken += own.length;
    return own[0] ? { ...sentence, start: own[0].start, end: own.at(-1)!.end, words: own } : [];
  });
  return { sentences, duration: recognised.duration, language: recognised.language ?? untimed.language };
}
