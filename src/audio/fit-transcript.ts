import { SegueError } from '../core/errors.ts';
import { sum } from '../core/statistics.ts';
import type { Task } from '../core/task.ts';
import { formatClock, roundToMillisecond } from '../core/time.ts';
import type { Sentence, Transcript } from '../core/transcript.ts';
import type { SpeechActivity } from './activity.ts';
import { pausesOf } from './pauses.ts';
import { retime, snapToPauses } from './snap.ts';
import { placeSentences } from './timeline.ts';

/** Evidence of this size is tens of thousands to one. */
const CONVINCING = 10;
/** Seconds. A smaller change of offset is loose timing, and is corrected without a word. */
const NOTABLE_JUMP = 2;
/** Seconds of speech or text that one side may have past the other's end. */
const LOOSE_END = 20;

/** A sentence, and the seconds by which it comes later in the audio. */
interface Moved {
  sentence: Sentence;
  offset: number;
}

/** Says in words where the offset changes. */
function describeJumps(moved: Moved[]): string[] {
  return moved.flatMap(({ offset }, index) => {
    const before = moved[index - 1];
    const change = offset - (before?.offset ?? 0);
    if (Math.abs(change) < NOTABLE_JUMP) return [];
    const place = before ? formatClock(Math.max(0, before.sentence.end + before.offset)) : 'the start';
    return `${Math.round(Math.abs(change))} s ${change > 0 ? 'more' : 'less'} at ${place}`;
  });
}

/** Applies the offsets, and leaves out sentences that fall outside the audio or out of order. */
function follow(moved: Moved[], duration: number): Sentence[] {
  const kept: Sentence[] = [];
  for (const { sentence, offset } of moved) {
    const [start, end] = [sentence.start + offset, sentence.end + offset];
    const earliest = kept.at(-1)?.start ?? 0;
    if (end < earliest || start < earliest - NOTABLE_JUMP || start >= duration) continue;
    kept.push(retime(sentence, Math.max(start, earliest), Math.min(end, duration), offset));
  }
  return kept;
}

export interface Fit {
  transcript: Transcript;
  /** Its sentences meet the pauses too well to be another recording's. */
  isProven: boolean;
}

/**
 * Puts a timed transcript on the clock of the audio that messages call `name`: sentences start and end where
 * their speech does, so the gaps between them are true pauses. It follows parts that were added or cut, with a
 * warning, and refuses a transcript that is far too long.
 */
export function fitToSpeech(transcript: Transcript, activity: SpeechActivity, name: string, task: Task): Fit {
  const { sentences } = transcript;
  const duration = roundToMillisecond(activity.duration);
  if (sentences.length === 0) return { transcript: { ...transcript, duration }, isProven: false };
  const warn = (message: string): void => task.onWarning?.({ code: 'timeline-mismatch', message });

  const placement = placeSentences(sentences, activity);
  const placed = placement.evidence > CONVINCING;
  const moved = sentences.flatMap((sentence, index) => {
    const offset = placed ? placement.offsets[index] : 0;
    return offset === undefined ? [] : { sentence, offset };
  });
  const { sentence: last, offset: lastOffset } = moved.at(-1)!;
  const overrun = last.start + lastOffset - duration;
  const lengths = `it ends at ${formatClock(last.end)} and the audio at ${formatClock(duration)}`;
  const advice = "give this recording's own transcript, or none";
  if (!placed && overrun > LOOSE_END + 0.1 * duration) {
    throw new SegueError('input', `The transcript doesn't belong to ${name}, as ${lengths}; ${advice}.`);
  }

  const jumps = describeJumps(moved);
  if (jumps.length > 0) {
    warn(`${name} differs from its transcript (the audio has ${jumps.join(', ')}); times follow the audio.`);
  }
  const end = last.end + lastOffset;
  const unwritten = sum(activity.spans.map((span) => Math.max(0, span.end - Math.max(span.start, end))));
  // Where the sentences were found in the audio, a closing advert or song moves none of them.
  if (overrun > LOOSE_END || unwritten > LOOSE_END + (placed ? 0.1 * duration : 0)) {
    warn(`The transcript doesn't cover the same time as ${name}, as ${lengths}; ${advice}.`);
  }
  const snapped = snapToPauses(follow(moved, duration), pausesOf(activity));
  return { transcript: { ...transcript, duration, sentences: snapped }, isProven: placed };
}
