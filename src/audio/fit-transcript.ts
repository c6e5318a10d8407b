import { SegueError } from '../core/errors.ts';
import { mean, sum } from '../core/statistics.ts';
import type { Task } from '../core/task.ts';
import { formatClock, roundToMillisecond } from '../core/time.ts';
import type { Sentence, Transcript } from '../core/transcript.ts';
import { findSpeech, type SpeechActivity } from './activity.ts';
import { pausesOf } from './pauses.ts';
import { retime, snapToPauses } from './snap.ts';
import { hasRealGap, placeSentences } from './timeline.ts';

/** Evidence of this size, either way, is tens of thousands to one. */
const CONVINCING = 10;
/** Seconds. A smaller change of offset is loose timing, and is corrected without a word. */
const NOTABLE_JUMP = 2;
/** Seconds of speech or text that one side may have past the other's end. */
const LOOSE_END = 20;

/** Says in words where the offset changes. */
function describeJumps(sentences: readonly Sentence[], offsets: number[]): string[] {
  return offsets.flatMap((offset, index) => {
    const before = offsets[index - 1] ?? 0;
    if (Math.abs(offset - before) < NOTABLE_JUMP) return [];
    const place = index === 0 ? 'the start' : formatClock(Math.max(0, sentences[index - 1]!.end + before));
    return `${Math.round(Math.abs(offset - before))} s ${offset > before ? 'more' : 'less'} at ${place}`;
  });
}

/** Moves the sentences by their offsets, and leaves out those that fall where the audio was cut. */
function follow(sentences: readonly Sentence[], offsets: number[], duration: number): Sentence[] {
  const kept: Sentence[] = [];
  for (const [index, sentence] of sentences.entries()) {
    const offset = offsets[index]!;
    const [start, end] = [sentence.start + offset, sentence.end + offset];
    const earliest = kept.at(-1)?.start ?? 0;
    if (end < earliest || start < earliest - NOTABLE_JUMP || start >= duration) continue;
    kept.push(retime(sentence, Math.max(start, earliest), Math.min(end, duration), offset));
  }
  return kept;
}

/** Whether most sentences have a start and an end of their own, which then must lie at pauses. */
function isFinelyTimed(sentences: readonly Sentence[]): boolean {
  const gaps = sentences.map((sentence, index) => Number(hasRealGap(sentences[index - 1], sentence)));
  const rounded = sentences.map(({ start }) => Number(Number.isInteger(start)));
  return mean(gaps) > 0.6 && mean(rounded) < 0.5;
}

/** `fitToAudio`, for audio that has been listened to already. `name` stands for it in messages. */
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
  const offsets = placed ? placement.offsets : sentences.map(() => 0);
  const last = sentences.at(-1)!;
  const overrun = last.start + offsets.at(-1)! - duration;
  const lengths = `it ends at ${formatClock(last.end)} and the audio at ${formatClock(duration)}`;
  const advice = "give this recording's own transcript, or none";

  const farTooLong = !placed && overrun > LOOSE_END + 0.1 * duration;
  const hasPauses = activity.spans.length > sentences.length / 4;
  if (farTooLong || (placement.evidence < -CONVINCING && hasPauses && isFinelyTimed(sentences))) {
    const reason = farTooLong ? lengths : "its sentences don't start and end where the speech does";
    throw new SegueError('input', `The transcript doesn't belong to ${name}, as ${reason}; ${advice}.`);
  }

  const jumps = describeJumps(sentences, offsets);
  if (jumps.length > 0) {
    warn(`${name} differs from its transcript (the audio has ${jumps.join(', ')}); times follow the audio.`);
  }
  const end = last.end + offsets.at(-1)!;
  const unwritten = sum(activity.spans.map((span) => Math.max(0, span.end - Math.max(span.start, end))));
  // Where the sentences were found in the audio, a closing advert or song moves none of them.
  if (overrun > LOOSE_END || unwritten > LOOSE_END + (placed ? 0.1 * duration : 0)) {
    warn(`The transcript doesn't cover the same time as ${name}, as ${lengths}; ${advice}.`);
  }
  return {
    ...transcript,
    duration,
    sentences: snapToPauses(follow(sentences, offsets, duration), pausesOf(activity)),
  };
}

/**
 * Puts a timed transcript on the clock of the audio at `path`: sentences start and end where their speech
 * does, so the gaps between them are true pauses. It follows parts that were added or cut, with a warning,
 * and refuses a transcript that clearly belongs to another recording.
 */
export async function fitToAudio(transcript: Transcript, path: string, task: Task = {}): Promise<Transcript> {
  return fitToSpeech(transcript, await findSpeech(path, task), path, task);
}
