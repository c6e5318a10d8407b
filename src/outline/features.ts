// What the network knows of each item, of each point of the grid, and of each pair of the two.

import type { Scored } from '../boundaries/candidates.ts';
import type { OutlineItem } from '../core/outline.ts';
import { firstAtLeast } from '../core/search.ts';
import { mean, sum } from '../core/statistics.ts';
import type { Meanings } from '../features/meanings.ts';
import { addScaled, dot, floats, fromColumns, row, type Tensor } from '../nn/tensor.ts';
import { type Grid, gridOf } from './grid.ts';
import { DESCRIPTION_WEIGHT, isSaid, Mentions, nearness, type Term, weightOf } from './mentions.ts';
import { type Sides, Smoother } from './smoother.ts';

/** Titles that name a part of a show and not its subject. Their words are seldom said. */
const STOCK_TITLES = ['Introduction', 'Outro and closing thoughts', 'Sponsor ad break'];
/** What is said in those parts. */
const STOCK_SPEECH = [
  'Welcome to the show, my guest today is',
  "That's all for today, thank you so much for joining us.",
  'This episode is brought to you by our sponsor. Go to their website and use our promo code for 20% off.',
];

/** The claim that no item is meant. An item that is as like a sentence as it usually is claims 1. */
const SILENCE = 4;
/** A cosine that a subject's own sentences mostly pass, in whatever words it is named. */
const UNLIKE = 0.4;

/** What the network reads of an item, or of a stretch that no item covers. */
interface Subject {
  /** [item features] */
  own: Tensor;
  /** [points, pair features] */
  pairs: Tensor;
}

/** The factors in this file only bring features to about the same range. */
export interface Features {
  /** [points, point features] */
  points: Tensor;
  items: Subject[];
  gap: Subject;
  /** How well the outline as a whole suits the episode, in meaning, words and order. */
  outline: number[];
}

/** An item, with what it has in common with an episode. */
export interface Match {
  terms: Term[];
  /** Its cosine with each stock title. */
  stock: number[];
  /** Its cosine with each sentence. */
  cosines: Float32Array;
  /** By how much each cosine exceeds their mean, and how strongly the item therefore claims that sentence. */
  excess: Float32Array;
  claims: Float32Array;
}

/** The pair features, each with a value for every point. */
interface Columns {
  /** Those that tell of a start. */
  ahead: Float32Array[];
  behind: Float32Array[];
}

const logOdds = (probability: number): number => Math.log((probability + 1e-4) / (1.02 - probability)) / 3;

/** At least 0. */
function largest(values: Float32Array): number {
  let best = 0;
  for (let index = 0; index < values.length; index++) best = Math.max(best, values[index]!);
  return best;
}

/** Whether an item names a part of a show, such as its intro. */
export const isStock = ({ stock }: Match): boolean => Math.max(...stock) > 0.5;

const unsaidShare = ({ terms }: Match): number =>
  weightOf(terms.filter((term) => !isSaid(term))) / (weightOf(terms) + 0.1);

/** Kendall's tau, shrunk towards 0 for a short list. Another episode's outline peaks in no order. */
function orderliness(places: readonly number[]): number {
  const signs = places.flatMap((place, index) =>
    places.slice(index + 1).map((later) => Math.sign(later - place)),
  );
  return (2 * sum(signs)) / (signs.length + 4);
}

/** Slugs are in capitals, which a cased encoder takes for other words. */
const inPlainCase = (text: string): string => (/\p{Ll}/u.test(text) ? text : text.toLowerCase());

/** An episode, made ready to be compared with outlines. */
export class Matcher {
  readonly grid: Grid;
  readonly #embeddings: Tensor;
  readonly #embed: Meanings['embed'];
  readonly #stock: Tensor;
  readonly #mentions: Mentions;
  readonly #smoother: Smoother;
  /** Those of the points' sentences. */
  readonly #starts: number[];
  readonly #points: Tensor;

  private constructor(scored: Scored, { embeddings, embed }: Meanings, stock: Tensor) {
    const { sentences } = scored.transcript;
    this.grid = gridOf(scored);
    this.#embeddings = embeddings;
    this.#embed = embed;
    this.#stock = stock;
    this.#mentions = new Mentions(scored.transcript);
    this.#smoother = new Smoother(sentences, this.grid.sentences);
    this.#starts = this.grid.sentences.map((index) => sentences[index]!.start);
    this.#points = this.#pointFeatures(scored);
  }

  /** The episode must have a sentence. */
  static async for(scored: Scored, meanings: Meanings): Promise<Matcher> {
    return new Matcher(scored, meanings, await meanings.embed([...STOCK_TITLES, ...STOCK_SPEECH]));
  }

  async match(items: readonly OutlineItem[]): Promise<Match[]> {
    const described = items.filter(({ description }) => description);
    const texts = [...items.map(({ title }) => title), ...described.map(({ description }) => description!)];
    const vectors = await this.#embed(texts.map(inPlainCase));
    return items.map((item, index) => {
      const vector = row(vectors, index).slice();
      const stock = STOCK_TITLES.map((_, kind) => dot(vector, row(this.#stock, kind)));
      if (item.description) {
        addScaled(vector, row(vectors, items.length + described.indexOf(item)), DESCRIPTION_WEIGHT);
      }
      const cosines = this.#cosines(vector);
      const usual = mean(cosines);
      const excess = cosines.map((cosine) => 8 * (cosine - usual));
      const claims = excess.map((value) => Math.exp(1.5 * value));
      return { terms: this.#mentions.termsOf(item), stock, cosines, excess, claims };
    });
  }

  features(matches: readonly Match[]): Features {
    const { times, probabilities } = this.grid;
    // The items compete for each sentence, with one another and with silence on the matter.
    const rivalry = new Float32Array(this.#embeddings.dims[0]!).fill(SILENCE);
    const envelope = matches[0]!.excess.slice();
    for (const { claims, excess } of matches) {
      addScaled(rivalry, claims, 1);
      for (let at = 0; at < excess.length; at++) envelope[at] = Math.max(envelope[at]!, excess[at]!);
    }

    const peaks = matches.map(({ excess }) => largest(excess));
    const outline = [
      mean(peaks) / 2 - 1,
      2 * mean(matches.map(unsaidShare)),
      orderliness(matches.map(({ excess }, index) => excess.indexOf(peaks[index]!))),
    ];
    const pace = [
      Math.log((300 * matches.length) / (times.at(-1)! + 1)),
      // An outline with fewer items than the talk seems to have subjects leaves gaps.
      Math.log(matches.length / (sum(probabilities) + 1)),
    ];
    const subject = (isGap: boolean, own: number[], { ahead, behind }: Columns): Subject => ({
      own: floats([Number(isGap), ...outline, ...pace, ...own]),
      pairs: fromColumns([...ahead, ...behind], this.#starts.length),
    });
    let ownCount = 0;
    const items = matches.map((match, index) => {
      const { terms, stock, cosines, excess, claims } = match;
      const shares = new Float32Array(claims.length);
      for (let at = 0; at < shares.length; at++) shares[at] = (3 * claims[at]!) / rivalry[at]!;
      const columns = this.#columns(excess, shares, terms);
      const own = [
        ...[index === 0, index === matches.length - 1].map(Number),
        ...stock.map((cosine) => 2 * cosine),
        ...[
          peaks[index]! / 4,
          4 * mean(cosines),
          10 * Math.max(0, UNLIKE - largest(cosines)),
          unsaidShare(match),
          Math.log1p(weightOf(terms)),
        ],
        ...columns.ahead.map((column) => largest(column) / 2),
      ];
      ownCount = own.length;
      return subject(false, own, columns);
    });
    // A gap opens where no item explains the talk any longer.
    const unclaimed = rivalry.map((total) => (3 * SILENCE) / total);
    const gap = subject(true, new Array(ownCount).fill(0), this.#columns(envelope, unclaimed, []));
    return { points: this.#points, items, gap, outline };
  }

  #cosines(vector: Float32Array): Float32Array {
    const length = Math.sqrt(dot(vector, vector));
    return new Float32Array(this.#embeddings.dims[0]!).map(
      (_, sentence) => dot(vector, row(this.#embeddings, sentence)) / length,
    );
  }

  #columns(excess: Float32Array, shares: Float32Array, terms: readonly Term[]): Columns {
    const smoother = this.#smoother;
    const halved = new Float32Array(excess.length);
    addScaled(halved, excess, 0.5);
    const meanings: Sides[] = [
      ...[6, 25, 100].map((seconds) => smoother.means(excess, seconds)),
      ...[15, 60].map((seconds) => smoother.peaks(halved, seconds)),
      ...[12, 60].map((seconds) => smoother.means(shares, seconds)),
    ];
    const words = nearness(terms, this.#starts);
    return {
      ahead: [...meanings.map(([ahead]) => ahead), ...words.ahead, words.fresh],
      behind: [...meanings.map(([, behind]) => behind), ...words.behind],
    };
  }

  #pointFeatures({ scores }: Scored): Tensor {
    const { times, sentences, probabilities } = this.grid;
    const points = times.slice(0, -1);
    const between = (from: number, to: number): number[] =>
      probabilities.slice(firstAtLeast(points, from), firstAtLeast(points, to));
    const stockSpeech = STOCK_SPEECH.flatMap((_, kind) => {
      const cosines = this.#cosines(row(this.#stock, STOCK_TITLES.length + kind));
      return this.#smoother.peaks(
        cosines.map((cosine) => 4 * (cosine - 0.2)),
        20,
      );
    });
    const columns = [
      probabilities.map(logOdds),
      sentences.map((sentence) => logOdds(scores[sentence]!)),
      probabilities.map((probability) => 2 * probability),
      points.map((time) => sum(between(time - 40, time))),
      points.map((time) => sum(between(time + 1, time + 40))),
      points.map((time, point) => Math.log((times[point + 1]! - time + 1) / 12)),
      points.map((time) => Number(time === 0)),
      points.map((time) => Math.exp(-time / 90)),
      points.map((time) => Math.exp((time - times.at(-1)!) / 120)),
      ...stockSpeech,
    ];
    return fromColumns(columns, points.length);
  }
}
