import { sum } from '../core/statistics.ts';
import type { Span } from '../core/time.ts';
import type { DraftWord } from './reader.ts';

/** About 160 English words a minute. */
const LETTERS_PER_SECOND = 15;
/** Each of these is a syllable, and takes about as long as three letters. */
const SYLLABLE = /[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/g;
/** Where text would have to be spoken more slowly than this to fill its time, some of the time is a pause. */
const SLOWEST_PACE = 2;

/** Closing quotes and brackets may follow the stop. German closes with what English opens with. */
export function endsWithStop(text: string): boolean {
  return /[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\p{Pi}"']*$/u.test(text.slice(-8));
}

/** Seconds that `text` takes at an ordinary speaking rate. */
export function speakingTime(text: string): number {
  return (text.length + 1 + 2 * (text.match(SYLLABLE)?.length ?? 0)) / LETTERS_PER_SECOND;
}

/** Shares `room` among texts by their lengths. With `pauseAt`, time that they can't fill goes before that one. */
function spread(texts: string[], room: Span, pauseAt?: number): Span[] {
  const lengths = texts.map(speakingTime);
  const [needed, available] = [sum(lengths), room.end - room.start];
  const pace = pauseAt !== undefined && available > needed * SLOWEST_PACE ? 1 : available / needed;
  let time = room.start;
  return lengths.map((length, index) => {
    if (index === pauseAt && Number.isFinite(available)) time += Math.max(available - needed * pace, 0);
    const start = time;
    time += length * pace;
    return { start, end: time };
  });
}

/**
 * Gives every item a start and an end, from the times that its neighbours have. Items before the first timed
 * one begin at 0 at the earliest, and those after the last one end by `until`.
 */
export function fillTimes<Item extends DraftWord>(items: readonly Item[], until = Infinity): (Item & Span)[] {
  const filled: (Item & Span)[] = [];
  while (filled.length < items.length) {
    const first = filled.length;
    const item = items[first]!;
    if (item.start !== undefined && item.end !== undefined) {
      filled.push(item as Item & Span);
      continue;
    }
    let after = first + 1;
    while (after < items.length && items[after]!.start === undefined) after++;
    const run = items.slice(first, after);
    const texts = run.map(({ text }) => text);
    const next = items[after]?.start ?? until;
    const start = item.start ?? Math.min(filled.at(-1)?.end ?? 0, next);
    const end = Math.max(start, run.at(-1)!.end ?? next);
    // A pause most likely follows the last full stop.
    const stop = texts.findLastIndex(endsWithStop) + 1;
    const opensSentence = item.start === undefined && endsWithStop(filled.at(-1)?.text ?? '.');
    const pauseAt = after < items.length && (stop > 0 || opensSentence) ? stop : run.length;
    const closed = item.start !== undefined && run.at(-1)!.end !== undefined;
    const spans = spread(texts, { start, end }, closed ? undefined : pauseAt);
    for (const [index, member] of run.entries()) filled.push({ ...member, ...spans[index]! });
  }
  return filled;
}
