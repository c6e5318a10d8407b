import type { Example } from '../../core/episode.ts';
import { Random } from '../../core/random.ts';
import { runningTotals } from '../../core/statistics.ts';
import { segmentsFromTimes } from '../../evaluation/segments.ts';
import { zeros } from '../../nn/tensor.ts';
import type { Encoded } from '../../training/crops.ts';

export const FOLDS = 4;
/** Two shows to a fold, after a quarter has gone to the generators. */
export const FEWEST_SHOWS = 11;
const VALIDATION_SHARE = 0.2;

export function hasOneReader({ transcript: { sentences } }: Example): boolean {
  return sentences.every(({ speaker }) => speaker !== undefined && speaker === sentences[0]!.speaker);
}

/** The number of words in each story of a show. */
export function storyLengths({ boundaries, transcript }: Example): number[] {
  return segmentsFromTimes(boundaries, transcript.sentences);
}

/** Deals shows into `count` parts, each with its share of the shows that have one reader. */
export function deal<Show extends Example>(shows: Show[], count: number, seed: number): Show[][] {
  const order = new Random(seed)
    .shuffled(shows)
    .sort((left, right) => Number(hasOneReader(left)) - Number(hasOneReader(right)));
  return Array.from({ length: count }, (_, part) => order.filter((_, index) => index % count === part));
}

/** A story is in one show only, so a split by show is a split by story. */
export function foldOf<Show extends Example>(shows: Show[], fold: number, seed: number) {
  const test = deal(shows, FOLDS, seed)[fold]!;
  const rest = shows.filter((show) => !test.includes(show));
  const validation = deal(rest, 1 / VALIDATION_SHARE, seed + fold)[0]!;
  return { test, validation, training: rest.filter((show) => !validation.includes(show)) };
}

/** A show with its stories in another order. A word's features don't depend on its neighbours, so they carry over. */
export function remix(show: Encoded, random: Random): Encoded {
  const lengths = storyLengths(show);
  const firsts = runningTotals(lengths);
  const order = random.shuffled([...lengths.keys()]);
  const places = runningTotals(order.map((story) => lengths[story]!));
  const features = show.features.map(({ data, dims }) => {
    const [moved, width] = [zeros(dims), dims[1]!];
    for (const [index, story] of order.entries())
      moved.data.set(
        data.subarray(firsts[story]! * width, firsts[story + 1]! * width),
        places[index]! * width,
      );
    return moved;
  });
  // Training reads only the features and where the boundaries fall, so the words stay as they were.
  const boundaries = places.slice(1, -1).map((word) => show.transcript.sentences[word]!.start);
  return { ...show, features, boundaries };
}
