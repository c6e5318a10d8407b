import type { Span } from '../core/time.ts';
import type { SpeechActivity } from './activity.ts';

/** The stretches with no speech, those before the first word and after the last included. */
export function pausesOf({ spans, duration }: SpeechActivity): Span[] {
  const starts = [0, ...spans.map(({ end }) => end)];
  return starts.map((start, index) => ({ start, end: spans[index]?.start ?? duration }));
}

/** How likely a pause is to lie between two sentences, from 0 to 1. Short ones are often commas or breaths. */
export function pauseWeight({ start, end }: Span): number {
  return Math.min(1, Math.max(0.1, (end - start) / 0.6));
}

/** Seconds from `time` to the nearest moment of `span`. */
export function distanceTo(span: Span, time: number): number {
  return Math.max(0, span.start - time, time - span.end);
}
