import type { Chapter } from '../core/chapter.ts';
import { SegueError } from '../core/errors.ts';
import { sum } from '../core/statistics.ts';
import type { Transcript } from '../core/transcript.ts';
import { readTranscript } from '../transcripts/read.ts';
import type { Reference } from './episode-scores.ts';
import { placeOn, type Segmentation } from './segmentations.ts';
import { segmenterFor, type Unit } from './units.ts';

/** Any length will do that puts the second sentence past the opening, which isn't scored. */
const STAND_IN_SECONDS = 10;

interface PreparedReference extends Reference {
  /** Its times only stand for sentences, so no score in seconds has a meaning. */
  untimed: boolean;
  guessedLength: boolean;
  /** A prediction's chapters, on this reference's timeline. */
  chaptersOf(prediction: Segmentation): Chapter[];
}

function standInTranscript(length: number): Transcript {
  const sentences = Array.from({ length }, (_, index) => ({
    start: index * STAND_IN_SECONDS,
    end: (index + 1) * STAND_IN_SECONDS,
    text: '',
  }));
  return { sentences, duration: length * STAND_IN_SECONDS };
}

/** The episode's length never comes from a prediction, which could then move its own score. */
export async function prepareReference(
  episode: Segmentation,
  unit: Unit,
  { encoding, needsSentences }: { encoding?: string; needsSentences: boolean },
): Promise<PreparedReference> {
  const { transcript: path, segments } = episode;
  const stated = episode.duration ?? episode.chapters.at(-1)!.end;
  const untimed = Boolean(segments && !path);
  const isRead = path && (typeof unit === 'string' || !stated || needsSentences);
  const transcript = isRead
    ? await readTranscript(path, { encoding })
    : segments && standInTranscript(sum(segments));
  const chapters = placeOn(episode, transcript?.sentences);
  const last = chapters.at(-1)!;
  const known = stated ?? transcript?.duration;
  const duration = known ?? last.start + last.start / Math.max(1, chapters.length - 1);
  return {
    chapters,
    duration,
    segment: segmenterFor(unit, duration, transcript?.sentences ?? []),
    untimed,
    guessedLength: known === undefined,
    chaptersOf(prediction) {
      if (!untimed || prediction.segments) return placeOn(prediction, transcript?.sentences);
      const cause = `${episode.labelFile} counts sentences, and its prediction gives times`;
      throw new SegueError('input', `${cause}; put the transcript beside the reference.`);
    },
  };
}
