// Whether a text is the transcript of a recording. Pauses can prove that it is; only words can show that it isn't.
import { SegueError } from '../core/errors.ts';
import { sum } from '../core/statistics.ts';
import type { Span } from '../core/time.ts';
import type { Transcript } from '../core/transcript.ts';
import { LEAST_AGREEMENT, wordsOf } from './align.ts';
import { borrowTimes } from './match.ts';

/** Slow speech gives 9 bytes of UTF-8 a second, in any script, and show notes under 3. */
const FEWEST_BYTES_A_SECOND = 4;
/** Seconds. Less speech than this says little about its pace. */
const SHORTEST_SPEECH = 30;
const EXCERPTS = { count: 4, seconds: 14, fewestWords: 10 };
/** Seconds by which a word may be from its time in a transcript that times only paragraphs. */
const LOOSEST_TIMING = 15;
/** Languages that the smallest Whisper spells well enough for a mismatch to be the transcript's fault. */
const WELL_RECOGNISED = new Set('en es it pt de fr nl ru pl ca sv id tr uk ja'.split(' '));

/** The parts of `speech` in the time that a timed transcript is about. */
function speechDuring({ sentences, untimed }: Transcript, speech: readonly Span[]): Span[] {
  const [from, to] = untimed ? [0, Infinity] : [sentences[0]?.start ?? 0, sentences.at(-1)?.end ?? 0];
  return speech
    .map(({ start, end }) => ({ start: Math.max(start, from), end: Math.min(end, to) }))
    .filter(({ start, end }) => start < end);
}

function secondsOf(spans: readonly Span[]): number {
  return sum(spans.map(({ start, end }) => end - start));
}

/** Refuses a text that is far too short for the speech: show notes, a summary or a few quotations. */
export function checkFullness(text: Transcript, speech: readonly Span[], name: string): void {
  const seconds = secondsOf(speechDuring(text, speech));
  const bytes = sum(text.sentences.map((sentence) => Buffer.byteLength(sentence.text) + 1));
  if (seconds < SHORTEST_SPEECH || bytes >= FEWEST_BYTES_A_SECOND * seconds) return;
  const cause = `${name} has far fewer words than are spoken, so it is notes and not a transcript`;
  throw new SegueError('input', `${cause}; give this episode's transcript, or none.`);
}

/** A few stretches of speech to compare. None is at either end, where a show's episodes are alike. */
export function chooseExcerpts(text: Transcript, speech: readonly Span[]): Span[] {
  const during = speechDuring(text, speech);
  const spans = during.length > 0 ? during : speech;
  const total = secondsOf(spans);
  const excerpts: Span[] = [];
  let passed = 0;
  for (const { start, end } of spans) {
    while (excerpts.length < EXCERPTS.count) {
      const due = ((excerpts.length + 1) / (EXCERPTS.count + 1)) * (total - EXCERPTS.seconds) - passed;
      const from = Math.max(start + Math.max(0, due), excerpts.at(-1)?.end ?? 0);
      if (from >= end) break;
      excerpts.push({ start: from, end: from + EXCERPTS.seconds });
    }
    passed += end - start;
  }
  return excerpts;
}

/** `shifted`: the words are the recording's, but not the times. `unclear`: recognition can't tell. */
export type Verdict = 'own' | 'shifted' | 'foreign' | 'unclear';

/** Compares a text with what was `heard` in `excerpts`, joined end to end. */
export function judgeExcerpts(text: Transcript, excerpts: readonly Span[], heard: Transcript): Verdict {
  const [written, spoken] = [text, heard].map(({ sentences }) => sentences.flatMap(wordsOf));
  // For each excerpt with enough words, how far they are from their times in the text, if they are in it.
  const distances = excerpts.flatMap(({ start }, index) => {
    const opening = index * EXCERPTS.seconds;
    const own = spoken!.filter((word) => word.start >= opening && word.start < opening + EXCERPTS.seconds);
    if (own.length < EXCERPTS.fewestWords) return [];
    const { words, agreement } = borrowTimes(
      own.map((word) => word.text),
      written!,
    );
    if (agreement < 2 * LEAST_AGREEMENT) return [undefined];
    const gaps = words.flatMap((word, at) =>
      word.start === undefined ? [] : Math.abs(start + own[at]!.start - opening - word.start),
    );
    return [gaps.sort((a, b) => a - b)[gaps.length >> 1]!];
  });
  // An advert that was inserted later may take an excerpt or two, and a stock phrase may match one.
  const found = distances.filter((distance) => distance !== undefined);
  if (2 * found.length >= distances.length) {
    return found.some((distance) => distance > LOOSEST_TIMING) ? 'shifted' : 'own';
  }
  const isTranslation = text.language !== undefined && text.language !== heard.language;
  return WELL_RECOGNISED.has(heard.language ?? '') && !isTranslation ? 'foreign' : 'unclear';
}
