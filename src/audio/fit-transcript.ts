import { SegueError } from '../core/errors.ts';
import { mean, sum } from '../core/statistics.ts';
import type { Task } from '../core/task.ts';
import { formatClock, roundToMillisecond } from '../core/time.ts';
import type { Sentence, Transcript } from '../core/transcript.ts';
import type { SpeechActivity } from './activity.ts';
import { pausesOf } from './pauses.ts';
import { retime, snapToPauses } from './snap.ts';
import { hasRealGap, placeSentences, roughEvidence } from './timeline.ts';

/** Evidence of this size, either way, is tens of thousands to one. */
const CONVINCING = 10;
/** And of this size, about fifty to one. */
const STRONG = 4;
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

/**
 * How well a transcript's sentence edges were timed: one by one, within short cues, or so loosely that they
 * needn't meet the pauses even of the right recording.
 */
function timingOf(sentences: readonly Sentence[]): 'measured' | 'close' | 'loose' {
  const share = (test: (sentence: Sentence, before?: Sentence) => boolean): number =>
    mean(sentences.map((sentence, index) => Number(test(sentence, sentences[index - 1]))));
  if (share(({ text }) => /\p{Sentence_Terminal}\p{P}*$/u.test(text)) < 0.8) return 'loose';
  if (share(({ start }) => Number.isInteger(start)) > 0.3) return 'loose';
  if (share((sentence, before) => hasRealGap(before, sentence)) > 0.6) return 'measured';
  // Sentences that were cut from one long cue share its pace.
  const pace = ({ start, end, text }: Sentence): number => (end - start) / (text.length + 1);
  const ownPace = share((sentence, before) => !before || Math.abs(pace(sentence) / pace(before) - 1) > 0.005);
  return ownPace > 0.85 ? 'close' : 'loose';
}

/**
 * Puts a timed transcript on the clock of the audio that messages call `name`: sentences start and end where
 * their speech does, so the gaps between them are true pauses. It follows parts that were added or cut, with a
 * warning, and refuses a transcript that clearly belongs to another recording.
 */
export function fitToSpeech(
  transcript: Transcript,
  activity: SpeechActivity,
  name: string,
  task: Task,
): Transcript {
  const { sentences } = transcript;
  const duration = roundToMillisecond(activity.duration);
  if (sentences.length === 0) return { ...transcript, duration };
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
  const missed = "its sentences don't start and end where the speech does";

  const hasPauses = activity.spans.length > sentences.length / 4;
  const rough = roughEvidence(sentences, activity);
  const misses = hasPauses && placement.evidence < -CONVINCING && rough < 0;
  const doubted = misses ? timingOf(sentences) : undefined;
  const farTooLong = !placed && overrun > LOOSE_END + 0.1 * duration;
  if (farTooLong || (doubted === 'measured' && rough < -STRONG)) {
    const reason = farTooLong ? lengths : missed;
    throw new SegueError('input', `The transcript doesn't belong to ${name}, as ${reason}; ${advice}.`);
  }
  if (doubted && doubted !== 'loose') {
    warn(`The transcript may not belong to ${name}, as ${missed}; ${advice}.`);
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
  return {
    ...transcript,
    duration,
    sentences: snapToPauses(follow(moved, duration), pausesOf(activity)),
  };
}
