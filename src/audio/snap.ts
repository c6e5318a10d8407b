import { clamp } from '../core/statistics.ts';
import { roundToMillisecond, type Span } from '../core/time.ts';
import type { Sentence } from '../core/transcript.ts';
import { distanceTo, pauseWeight } from './pauses.ts';
import { hasRealGap } from './timeline.ts';

/** Seconds that an edge may be from its pause: one that was measured, and one that may be interpolated. */
const REACH = { measured: 0.5, guessed: 1.5 };

/** The sentence between new times, with its words kept inside them. */
export function retime(sentence: Sentence, from: number, to: number, shift = 0): Sentence {
  const [start, end] = [roundToMillisecond(from), roundToMillisecond(Math.max(from, to))];
  const inside = (time: number): number => clamp(roundToMillisecond(time + shift), start, end);
  const words = sentence.words?.map((word, index, all) => ({
    ...word,
    start: index === 0 ? start : inside(word.start),
    end: index === all.length - 1 ? end : inside(word.end),
  }));
  return { ...sentence, start, end, ...(words && { words }) };
}

/** Moves each sentence's start to the onset after a nearby pause, and its end to where that speech stops. */
export function snapToPauses(sentences: readonly Sentence[], pauses: readonly Span[]): Sentence[] {
  let passed = 0;
  /** The longest, nearest pause at `time`, which must leave both sentences some speech. */
  const pauseAt = (time: number, before?: Sentence, after?: Sentence): Span | undefined => {
    const measured = hasRealGap(before, after) || after?.words;
    const reach = measured ? REACH.measured : REACH.guessed;
    while (passed < pauses.length && pauses[passed]!.end < time - REACH.guessed) passed++;
    let best: { pause?: Span; score: number } = { score: 0 };
    for (let index = passed; index < pauses.length && pauses[index]!.start <= time + reach; index++) {
      const pause = pauses[index]!;
      const room = pause.start > time ? after : before;
      const limit = Math.min(reach, room ? (room.end - room.start) / 2 : reach);
      const distance = distanceTo(pause, time);
      const score = distance > limit ? 0 : pauseWeight(pause) * Math.exp((-2 * distance) / reach);
      if (score > best.score) best = { pause, score };
    }
    return best.pause;
  };

  let earliest = 0;
  const snapped = sentences.map((sentence, index): Span => {
    const onset = pauseAt(sentence.start, sentences[index - 1], sentence)?.end ?? sentence.start;
    const ending = pauseAt(sentence.end, sentence, sentences[index + 1])?.start ?? sentence.end;
    // Singing and speech under loud music pass for a pause; the transcript knows better there.
    const heard = onset < sentence.end && ending > onset;
    earliest = Math.max(earliest, heard ? onset : sentence.start);
    return { start: earliest, end: heard ? ending : sentence.end };
  });
  return snapped.map(({ start, end }, index) =>
    retime(sentences[index]!, start, Math.min(end, snapped[index + 1]?.start ?? end)),
  );
}
