// Training batches: stretches of episodes, with other shows' adverts and talk spliced in.
import type { Random } from '../../src/core/random.ts';
import { clamp, sum } from '../../src/core/statistics.ts';
import { CUE_NAMES } from '../../src/kinds/cues.ts';
import { describe, FEATURE_COUNT } from '../../src/kinds/features.ts';
import { TAGS, VECTOR_WIDTH } from '../../src/kinds/tagger.ts';
import type { Batch } from '../../src/nn/optimiser.ts';
import { row, zeros } from '../../src/nn/tensor.ts';
import type { Corpus, Line, Sources, Target } from './corpus.ts';

const CROP_LENGTH = 96;
const BATCH_SIZE = 16;
/** The share of crops that get each treatment. */
const SHARES = {
  bulletin: 0.08,
  advert: 0.4,
  decoy: 0.3,
  otherTalk: 0.3,
  falseEdge: 0.15,
  writtenEdge: 0.15,
  noCues: 0.1,
};
/** An edge is one sentence among many. */
const EDGE_WEIGHT = 2;
const SELLING_CUES = (['disclosure', 'address', 'offer', 'appeal'] as const).map((cue) =>
  CUE_NAMES.indexOf(cue),
);

interface Crop {
  lines: Line[];
  /** The episode's seconds on either side. */
  margins: { before: number; after: number };
}

const pick = <Item>(items: readonly Item[], random: Random): Item => items[random.below(items.length)]!;
const secondsOf = (lines: readonly Line[]): number => sum(lines.map(({ seconds }) => seconds));

/** Draws from every source alike, so that one show's regular sponsors don't stand for all adverts. */
const draw = (sources: Sources, random: Random): Line[] => pick(pick([...sources.values()], random), random);

/** Most of an episode is plain talk, so crops gather at its ends, its adverts, and talk that sounds like selling. */
function centreOf(episode: readonly Line[], random: Random): number {
  const [isWanted, end] = pick<[(line: Line) => unknown, number?]>(
    [
      [() => false, 0],
      [() => false, episode.length],
      [() => true],
      [({ advert }) => advert],
      [({ advert }) => advert],
      [({ cues }) => SELLING_CUES.some((cue) => cues[cue])],
      [({ cues }) => SELLING_CUES.some((cue) => cues[cue])],
    ],
    random,
  );
  const places = episode.flatMap((line, index) => (isWanted(line) ? index : []));
  return end ?? (pick(places, random) ?? random.below(episode.length)) + random.below(41) - 20;
}

/** Puts `passage` between two lines of talk, or before or after an episode, and keeps the crop's length. */
function spliced({ lines, margins }: Crop, passage: readonly Line[], random: Random): Crop {
  const fitted = passage.slice(-0.6 * CROP_LENGTH);
  const endsEpisode = margins.after === 0;
  const excess = Math.max(0, lines.length + fitted.length - CROP_LENGTH);
  const host = endsEpisode ? lines.slice(excess) : lines.slice(0, lines.length - excess);
  const outerEdge = endsEpisode ? host.length : margins.before === 0 ? 0 : undefined;
  const place = outerEdge !== undefined && random.uniform() < 0.4 ? outerEdge : random.below(host.length);
  if ([host[place - 1], host[place]].some((line) => line && line.advert !== false)) return { lines, margins };
  return { lines: host.toSpliced(place, 0, ...fitted), margins };
}

/** Opens the talk with a written intro, or closes it with written credits. */
function framed({ lines, margins }: Crop, passage: readonly Line[]): Crop {
  const talk = lines.filter(({ intro, credits }) => intro === false && credits === false);
  return passage[0]!.intro
    ? { lines: [...passage, ...talk].slice(0, CROP_LENGTH), margins: { ...margins, before: 0 } }
    : { lines: [...talk, ...passage].slice(-CROP_LENGTH), margins: { ...margins, after: 0 } };
}

function stretchOf(episode: readonly Line[], random: Random): Crop {
  const first = clamp(
    centreOf(episode, random) - CROP_LENGTH / 2,
    0,
    Math.max(0, episode.length - CROP_LENGTH),
  );
  const end = first + CROP_LENGTH;
  const margins = { before: secondsOf(episode.slice(0, first)), after: secondsOf(episode.slice(end)) };
  return { lines: episode.slice(first, end), margins };
}

/** News stories in a row, half of them briefs. The first and the last are as short as an intro or credits, and are neither. */
function bulletinOf(stories: readonly Line[][], random: Random): Crop {
  const lines = Array.from({ length: 2 + random.below(10) }, () => {
    const story = pick(stories, random);
    return story.slice(0, 2 + random.below(pick([4, story.length], random)));
  }).flat();
  return { lines: lines.slice(0, CROP_LENGTH), margins: { before: 0, after: 0 } };
}

function drawCrop({ episodes, stories, adverts, decoys, intros, credits }: Corpus, random: Random): Crop {
  const happens = (share: number): boolean => random.uniform() < share;
  let crop = happens(SHARES.bulletin)
    ? bulletinOf(stories, random)
    : stretchOf(draw(episodes, random), random);

  // A clip opens and closes with no intro or credits.
  if (happens(SHARES.falseEdge)) crop.margins[pick(['before', 'after'] as const, random)] = 0;
  else if (intros.size > 0 && happens(SHARES.writtenEdge))
    crop = framed(crop, draw(pick([intros, intros, credits], random), random));
  // Else any change of subject would pass for an advert.
  if (happens(SHARES.otherTalk)) {
    const other = draw(episodes, random);
    const from = random.below(other.length);
    const talk = other.slice(from, from + 4 + random.below(20));
    if (talk.every(({ advert }) => advert === false)) crop = spliced(crop, talk, random);
  }
  if (happens(SHARES.decoy)) crop = spliced(crop, draw(decoys, random), random);
  if (happens(SHARES.advert)) {
    const run = Array.from({ length: pick([1, 1, 1, 2, 3], random) }, () => draw(adverts, random));
    crop = spliced(crop, run.flat(), random);
  }
  // As in a language that has no list of cues.
  if (happens(SHARES.noCues))
    crop.lines = crop.lines.map((line) => ({ ...line, cues: line.cues.map(() => 0) }));
  return crop;
}

/** In the order of `TAGS`. */
function targetsAt({ lines, margins }: Crop, index: number): Target[] {
  const { advert, intro, credits } = lines[index]!;
  const previous = index === 0 && margins.before === 0 ? false : lines[index - 1]?.advert;
  const changes = (from: boolean): Target => {
    if (previous === !from || advert === from) return false;
    return previous === undefined || advert === undefined ? undefined : true;
  };
  return [advert, changes(false), changes(true), advert ? false : intro, advert ? false : credits];
}

/** Each input is [time, batch, width]. */
export function drawBatch(corpus: Corpus, random: Random): Batch {
  const blank = (width: number) => zeros([CROP_LENGTH, BATCH_SIZE, width]);
  const batch = {
    vectors: blank(VECTOR_WIDTH),
    features: blank(FEATURE_COUNT),
    present: blank(1),
    targets: blank(TAGS.length),
    weights: blank(TAGS.length),
  };
  for (let item = 0; item < BATCH_SIZE; item++) {
    const crop = drawCrop(corpus, random);
    const features = describe(crop.lines, crop.margins);
    crop.lines.forEach(({ vector }, time) => {
      const put = (name: keyof typeof batch, values: ArrayLike<number>): void =>
        batch[name].data.set(values, (time * BATCH_SIZE + item) * values.length);
      const targets = targetsAt(crop, time);
      put('vectors', vector);
      put('features', row(features, time));
      put('present', [1]);
      put(
        'targets',
        targets.map((target) => Number(target === true)),
      );
      put(
        'weights',
        targets.map((target, tag) =>
          target === undefined ? 0 : /opens|resumes/.test(TAGS[tag]!) ? EDGE_WEIGHT : 1,
        ),
      );
    });
  }
  return batch;
}
