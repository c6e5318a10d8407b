import { quantile, sum } from '../core/statistics.ts';
import type { ParseOptions } from '../core/text.ts';
import { formatClock, roundToMillisecond, type Span } from '../core/time.ts';
import { timelineOrigin } from '../core/timeline.ts';
import type { Cue, Word } from '../core/transcript.ts';
import { withoutTranslation } from './bilingual.ts';
import { splitAtSpaces } from './markup.ts';
import type { DraftCue, DraftWord, Reading } from './reader.ts';
import { unroll } from './rolling.ts';
import { settleSpeakers } from './speakers.ts';
import { fillTimes } from './timing.ts';

/** Seconds. Inside a longer cue, a sentence's time is a rough guess. */
const LONG_CUE = 45;
/** Seconds of titles or music that a programme may have before its first word. */
const LONGEST_OPENING = 600;

function originOf(cues: DraftCue[], duration?: number): number {
  const starts = cues.flatMap(({ start }) => start ?? []);
  return starts.length > 1
    ? timelineOrigin(quantile(starts, 0), quantile(starts, 1), LONGEST_OPENING, duration)
    : 0;
}

function earlier<Item extends DraftWord>(item: Item, seconds: number): Item {
  const move = (time?: number): number | undefined => time && Math.max(roundToMillisecond(time - seconds), 0);
  return { ...item, start: move(item.start), end: move(item.end) };
}

/** Sorts by start. A cue without one stays behind the cue that it follows. */
function inOrder(cues: DraftCue[], onDisorder: (start: number) => void): DraftCue[] {
  let time = 0;
  let disorder: number | undefined;
  const keyed = cues.map((cue) => {
    if (cue.start !== undefined && cue.start < time - LONG_CUE) disorder ??= cue.start;
    time = cue.start ?? time;
    return { cue, time };
  });
  if (disorder !== undefined) onDisorder(disorder);
  return keyed.sort((a, b) => a.time - b.time).map(({ cue }) => cue);
}

/** Drops the times that say nothing: an end that is not after its start, and those between cues that coincide. */
function withoutIdleTimes(cues: DraftCue[]): DraftCue[] {
  const coincide = (a?: DraftCue, b?: DraftCue): boolean => a?.start === b?.start && a?.end === b?.end;
  return cues.map((cue, index) => {
    const idleEnd = cue.start === undefined || (cue.end ?? 0) <= cue.start || coincide(cue, cues[index + 1]);
    const start = coincide(cues[index - 1], cue) ? undefined : cue.start;
    return { ...cue, start, end: idleEnd ? undefined : cue.end };
  });
}

/** A caption stays on screen after its words end, but someone who is interrupted does talk on. */
function spokenEnd(cue: DraftCue & Span, next?: DraftCue & Span): number {
  if (!next || next.start <= cue.start || (next.end < cue.end && next.speaker !== cue.speaker))
    return cue.end;
  return Math.min(cue.end, next.start);
}

function timeWords({ words, start }: DraftCue & Span, end: number): Word[] | undefined {
  if (!words?.some((word) => word.start !== undefined)) return undefined;
  let earliest = 0;
  return fillTimes(words.with(0, { ...words[0]!, start: words[0]!.start ?? start }), end).map((word) => {
    earliest = Math.max(earliest, word.start);
    return { text: word.text, start: earliest, end: Math.max(word.end, earliest) };
  });
}

/** Where a file gives each word a cue, or times the words of longer cues, a cue of one word is a timed word. */
function withLoneWords(cues: Cue[]): Cue[] {
  const isLone = (cue: Cue): boolean => !cue.words && /^[^ \p{Lo}]+$/u.test(cue.text);
  if (cues.filter((cue) => cue.words || isLone(cue)).length < cues.length * 0.9) return cues;
  return cues.map((cue) =>
    isLone(cue) ? { ...cue, words: [{ text: cue.text, start: cue.start, end: cue.end }] } : cue,
  );
}

function isCoarse(cues: Cue[]): boolean {
  const length = (some: Cue[]): number => sum(some.map(({ text }) => text.length));
  const long = cues.filter(
    ({ start, end, words, text }) =>
      !words && end - start > LONG_CUE && splitAtSpaces(text).length > LONG_CUE,
  );
  return length(long) > length(cues) / 2;
}

/** Turns what a reader found into cues in order, each with one speaker, both times, and every word once. */
export function tidyCues({ cues: written, namesInText }: Reading, name: string, task: ParseOptions): Cue[] {
  const warn = (code: string, message: string): void => task.onWarning?.({ code, message });
  const origin = originOf(written, task.duration);
  if (origin) {
    const cause = `${name} starts at ${formatClock(origin)}, as an editor's timeline or a clock does`;
    warn('timeline-shifted', `${cause}, so its times were counted from there.`);
  }
  const drafts = origin
    ? written.map((cue) => ({
        ...earlier(cue, origin),
        words: cue.words?.map((word) => earlier(word, origin)),
      }))
    : written;
  const timed = drafts.some((cue) => cue.start !== undefined);
  const spoken = drafts.filter((cue) => cue.text || cue.speaker);

  const unrolled = timed ? unroll(spoken) : spoken;
  const original = withoutTranslation(unrolled);
  if (original) {
    warn('bilingual-captions', `${name} shows two languages in each cue; only the upper one was read.`);
  }
  const ordered = inOrder(
    settleSpeakers(original ?? unrolled, namesInText).filter(({ text }) => text),
    (start) =>
      warn(
        'cues-reordered',
        `The times in ${name} jump back to ${formatClock(start)}, so its cues were sorted; check that it holds one recording.`,
      ),
  );
  const cues = fillTimes(withoutIdleTimes(ordered)).map((cue, index, all): Cue => {
    const end = spokenEnd(cue, all[index + 1]);
    const text = cue.text.replaceAll('\n', ' ');
    return { start: cue.start, end, text, speaker: cue.speaker, words: timeWords(cue, end) };
  });
  if (!timed) return cues;
  const guessed = ordered.find(({ start }) => start === undefined);
  if (guessed) {
    warn(
      'missing-times',
      `${name} gives no time for "${guessed.text.slice(0, 40)}", so it was placed by its neighbours.`,
    );
  }
  if (isCoarse(cues)) {
    warn(
      'approximate-times',
      `${name} times only long passages, so the times of its sentences are estimates.`,
    );
  }
  return withLoneWords(cues);
}
