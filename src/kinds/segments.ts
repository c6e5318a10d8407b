// Says which segments are of a kind, and labels them.
import type { ChapterKind } from '../core/chapter.ts';
import { firstAtLeast } from '../core/search.ts';
import { mean, sum } from '../core/statistics.ts';
import type { Span } from '../core/time.ts';
import { overlap } from '../core/time.ts';
import type { Transcript } from '../core/transcript.ts';
import { labelOf } from './labels.ts';
import type { Start } from './layout.ts';
import type { Tags } from './tagger.ts';

/** A part of an episode. One that has a kind has its label for a title, and a topic has neither. */
export interface Segment extends Span, Start {
  kind?: ChapterKind;
  title?: string;
}

/** The share of a segment that adverts must fill. */
const MOSTLY = 0.6;
/** Listeners skip these unheard, so a long segment is never one. */
const MOST_SECONDS = { intro: 300, credits: 240 };
/** One that is about as long as the topics is a topic, with a greeting before it or a farewell after. */
const MOST_OF_A_TOPIC = 0.65;
const LEAST_PROBABILITY = 0.5;

const lengthOf = ({ start, end }: Span): number => end - start;

export function toSegments(starts: readonly Start[], duration: number): Segment[] {
  return starts.map(({ start, confidence }, index) => ({
    start,
    end: starts[index + 1]?.start ?? Math.max(start, duration),
    confidence,
  }));
}

/** The segments with their kinds and labels. An episode's only segment has none. */
export function withKinds(
  segments: readonly Segment[],
  { sentences, language }: Transcript,
  tags: Tags,
  adverts: readonly Span[],
): Segment[] {
  if (segments.length < 2) return [...segments];
  const starts = sentences.map(({ start }) => start);
  // A start that a person set may fall just after its sentence's.
  const range = ({ start, end }: Span): number[] =>
    [start, end].map((time) => firstAtLeast(starts, time - 1));
  const isAdvert = (segment: Span): boolean =>
    sum(adverts.map((advert) => overlap(advert, segment))) > MOSTLY * lengthOf(segment);
  const talk = segments.filter((segment) => !isAdvert(segment));

  const soundsLike = (kind: 'intro' | 'credits', segment: Span): boolean => {
    const usual = mean(talk.filter((other) => other !== segment).map(lengthOf));
    if (lengthOf(segment) > Math.min(MOST_SECONDS[kind], MOST_OF_A_TOPIC * usual)) return false;
    // The tagger isn't told where the segment meets the topics, and its probabilities fade towards there.
    const own = tags[kind].subarray(...range(segment));
    const half = Math.ceil(own.length / 2);
    return mean(kind === 'intro' ? own.subarray(0, half) : own.subarray(-half)) >= LEAST_PROBABILITY;
  };
  const kindOf = (segment: Segment): ChapterKind | undefined => {
    if (!talk.includes(segment)) return 'advert';
    if (segment === talk[0] && soundsLike('intro', segment)) return 'intro';
    return segment === talk.at(-1) && soundsLike('credits', segment) ? 'credits' : undefined;
  };
  return segments.map((segment) => {
    const kind = kindOf(segment);
    if (!kind) return segment;
    const said = sentences.slice(...range(segment)).map(({ text }) => text);
    return { ...segment, kind, title: labelOf(kind, said.join(' '), language) };
  });
}
