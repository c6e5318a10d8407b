// Cuts shows into their stories and joins them in other orders. A sentence's or a word's features don't depend on
// its neighbours, so they carry over, and no encoder runs again.
import type { Example } from '../../core/episode.ts';
import { SegueError } from '../../core/errors.ts';
import { deal, groupBy } from '../../core/group.ts';
import { Random } from '../../core/random.ts';
import { runningTotals, sum } from '../../core/statistics.ts';
import type { Sentence } from '../../core/transcript.ts';
import { segmentsFromTimes } from '../../evaluation/segments.ts';
import { type Tensor, zeros } from '../../nn/tensor.ts';
import type { Split } from '../split.ts';

export const FOLDS = 4;
/** Each fold needs two stories to test, and leaves two to validate on. */
const FEWEST_STORIES = 3 * FOLDS;
const VALIDATION_SHARE = 0.2;

/** A chapter of a show: its sentences from `first` up to, and not including, `end`. */
interface Fragment {
  show: Example;
  first: number;
  end: number;
  /** None where they aren't known. */
  readers: string[];
}

interface Rejoined extends Example {
  fragments: Fragment[];
}

function fragmentsOf(show: Example): Fragment[] {
  const { sentences } = show.transcript;
  const edges = runningTotals(segmentsFromTimes(show.boundaries, sentences));
  return edges.slice(1).map((end, index) => {
    const first = edges[index]!;
    const names = sentences.slice(first, end).flatMap(({ speaker }) => speaker?.split(' and ') ?? []);
    return { show, first, end, readers: [...new Set(names)] };
  });
}

function rejoin(name: string, fragments: Fragment[]): Rejoined {
  const sentences: Sentence[] = [];
  const starts: number[] = [];
  let duration = 0;
  for (const { show, first, end } of fragments) {
    const { sentences: own, duration: whole } = show.transcript;
    const shift = duration - own[first]!.start;
    starts.push(own[first]!.start + shift);
    for (const { text, start, end: stop, speaker } of own.slice(first, end))
      sentences.push({ text, start: start + shift, end: stop + shift, speaker });
    duration = (own[end]?.start ?? whole) + shift;
  }
  const { unit } = fragments[0]!.show;
  return {
    name,
    show: '',
    unit,
    transcript: { sentences, duration },
    boundaries: starts.slice(1),
    fragments,
  };
}

/** The features of an episode, or of a show that was joined here, given those of the episodes. */
export function featuresOf(episode: Example | Rejoined, known: ReadonlyMap<Example, Tensor>): Tensor {
  if (!('fragments' in episode)) return known.get(episode)!;
  const width = known.get(episode.fragments[0]!.show)!.dims[1]!;
  const features = zeros([episode.transcript.sentences.length, width]);
  let place = 0;
  for (const { show, first, end } of episode.fragments) {
    features.data.set(known.get(show)!.data.subarray(first * width, end * width), place * width);
    place += end - first;
  }
  return features;
}

/** Deals the stories into shows of about `size`. */
function intoShows(fragments: Fragment[], size: number): Fragment[][] {
  return deal(fragments, Math.max(1, Math.floor(fragments.length / size)));
}

function groupedByReader(fragments: Fragment[]): Fragment[][] {
  return groupBy(fragments, (fragment) => fragment.readers[0] ?? fragment);
}

/** Gives each group, largest first, to the fold that has the fewest stories. */
function balanced(groups: Fragment[][]): Fragment[][] {
  const folds = Array.from({ length: FOLDS }, (): Fragment[] => []);
  for (const group of groups.toSorted((left, right) => right.length - left.length))
    folds.reduce((least, fold) => (fold.length < least.length ? fold : least)).push(...group);
  return folds;
}

/** No reader is heard in two folds. A story whose readers belong to different folds is left out. */
function readersApart(fragments: Fragment[]): Fragment[][] {
  const folds = balanced(groupedByReader(fragments));
  const homes = new Map(
    folds.flatMap((fold) => fold.flatMap(({ readers }) => (readers[0] ? [[readers[0], fold] as const] : []))),
  );
  return folds.map((fold) => fold.filter(({ readers }) => readers.every((name) => homes.get(name) === fold)));
}

/** A show for each reader who can fill one alone, and mixed shows of the rest. */
function testShows(fold: Fragment[], size: number): Fragment[][] {
  const solo = groupedByReader(fold.filter(({ readers }) => readers.length === 1))
    .filter(({ length }) => length >= size)
    .map((own) => own.slice(0, size));
  const rest = new Random(0).shuffled(fold.filter((story) => !solo.flat().includes(story)));
  return [...solo, ...intoShows(rest, size)].filter(({ length }) => length > 1);
}

/** Shows' stories, dealt into folds. */
export interface StoryFolds {
  /** Every fold's test shows, each with about as many stories as the shows that were given. */
  tested: Example[];
  /** One sentence on how the stories are split. */
  splitting: string;
  /** The folds are counted from 0. The seed chooses the validation stories. */
  split(fold: number, seed: number): Split;
}

export function storyFolds(shows: readonly Example[]): StoryFolds {
  const fragments = new Random(0).shuffled(shows.flatMap(fragmentsOf));
  if (fragments.length < FEWEST_STORIES) {
    const message = `These shows have ${fragments.length} chapters, and the study's splits need ${FEWEST_STORIES}; \`segue join\` makes shows from stories.`;
    throw new SegueError('input', message);
  }
  const size = Math.max(2, Math.round(fragments.length / shows.length));
  const apart = readersApart(fragments);
  // With few readers, or a host who is in every story, a fold would be all but empty.
  const byReader = apart.every(({ length }) => length >= Math.max(3, fragments.length / (2 * FOLDS)));
  const folds = byReader ? apart : balanced(fragments.map((story) => [story]));
  const tests = folds.map((fold, number) =>
    testShows(fold, size).map((own, index) => rejoin(`fold ${number + 1}, show ${index + 1}`, own)),
  );
  const shared =
    byReader && fragments.some(({ readers }) => readers.length > 0) ? 'story or reader' : 'story';
  return {
    tested: tests.flat(),
    splitting: `${sum(folds.map(({ length }) => length))} stories are dealt into ${FOLDS} folds that share no ${shared}, and the training stories are joined anew for each epoch.`,
    split(fold, seed) {
      const rest = new Random(seed, fold).shuffled(folds.filter((_, other) => other !== fold).flat());
      const validation = rest.splice(0, Math.ceil(VALIDATION_SHARE * rest.length));
      const joined = (stories: Fragment[]): Example[] =>
        intoShows(stories, size).map((own) => rejoin('', own));
      return {
        training: joined(rest),
        validation: [rejoin('', validation)],
        test: tests[fold]!,
        joinAnew: (random) => joined(random.shuffled(rest)),
      };
    },
  };
}
