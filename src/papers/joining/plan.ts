import type { Random } from '../../core/random.ts';
import { sum } from '../../core/statistics.ts';
import type { Span } from '../../core/time.ts';
import type { Sentence } from '../../core/transcript.ts';
import type { Story } from './stories.ts';
import type { Piece } from './write.ts';

/** Seconds kept on either side of speech, as word times are a little out. */
const MARGIN = 0.15;
/** A longer gap between paragraphs is likely to hold music, or words that the transcript lacks. */
const LONGEST_PAUSE = 3;
/** Shortened stories differ in length by up to this share either way, or position alone would find the joins. */
const LENGTH_SPREAD = 0.4;
/** The share of a shortened story that its closing paragraphs may take. */
const CLOSING_SHARE = 0.25;

type Paragraphs = Sentence[][];

const startOf = (paragraphs: Paragraphs): number => paragraphs[0]![0]!.start;
const endOf = (paragraphs: Paragraphs): number => paragraphs.at(-1)!.at(-1)!.end;
const lengthOf = (paragraphs: Paragraphs): number => endOf(paragraphs) - startOf(paragraphs);

/** Drops paragraphs from the middle, so that the story still opens and closes as it did. */
function shortened(paragraphs: Paragraphs, seconds: number): Paragraphs[] {
  let [opening, closing] = [1, paragraphs.length - 1];
  while (closing > opening && lengthOf(paragraphs.slice(closing - 1)) < seconds * CLOSING_SHARE) closing--;
  const room = seconds - lengthOf(paragraphs.slice(closing));
  while (opening < closing && lengthOf(paragraphs.slice(0, opening)) < room) opening++;
  return opening < closing ? [paragraphs.slice(0, opening), paragraphs.slice(closing)] : [paragraphs];
}

/**
 * The parts of a story to play. Each is followed by one of the story's own pauses between paragraphs, so
 * that neither the length nor the sound of a gap marks a join.
 */
export function excerpt(story: Story, random: Random, seconds?: number): Piece {
  const { audio, title, paragraphs } = story;
  const pauses = paragraphs
    .slice(1)
    .map(
      (next, index): Span => ({ start: endOf([paragraphs[index]!]) + MARGIN, end: startOf([next]) - MARGIN }),
    )
    .filter(({ start, end }) => end > start && end - start < LONGEST_PAUSE);
  const parts = seconds
    ? shortened(paragraphs, seconds * (1 + LENGTH_SPREAD * (2 * random.uniform() - 1)))
    : [paragraphs];
  const spans = parts.flatMap((part) => [
    { start: Math.max(0, startOf(part) - MARGIN), end: endOf(part) + MARGIN },
    ...random.shuffled(pauses).slice(0, 1),
  ]);
  return { audio, title, spans, sentences: parts.flat(2) };
}

/**
 * Deals the stories into shows of about `seconds`, each story once. Up to half go into shows with a single
 * reader; in the other shows the reader changes at every join where it can.
 */
export function dealShows(pieces: Map<Story, Piece>, seconds: number, random: Random): Story[][] {
  const left = new Set(random.shuffled([...pieces.keys()]));
  const length = (show: Story[]): number =>
    sum(show.flatMap((story) => pieces.get(story)!.spans.map(({ start, end }) => end - start)));
  const isFull = (show: Story[]): boolean => show.length > 1 && length(show) >= seconds;
  const shows: Story[][] = [];
  const deal = (stories: Story[]): void => {
    const show: Story[] = [];
    while (stories.length > 0 && !isFull(show)) {
      const next = Math.max(
        0,
        stories.findIndex(({ reader }) => reader !== show.at(-1)?.reader),
      );
      show.push(...stories.splice(next, 1));
    }
    for (const story of show) left.delete(story);
    if (show.length > 1) shows.push(show);
    else shows.at(-1)!.push(...show);
  };

  // Iterating a Set skips the stories that are deleted from it meanwhile.
  for (const { reader } of left) {
    const own = [...left].filter((story) => story.reader === reader);
    if (reader && left.size > pieces.size / 2 && isFull(own)) deal(own);
  }
  while (left.size > 0) deal([...left]);
  return random.shuffled(shows);
}
