// What the network knows of each item, of each point of the grid, and of each pair of the two.

import type { Scored } from '../boundaries/candidates.ts';
import type { OutlineItem } from '../core/outline.ts';
import { firstAtLeast } from '../core/search.ts';
import { mean, sum } from '../core/statistics.ts';
import type { Meanings } from '../features/meanings.ts';
import { addScaled, dot, floats, fromColumns, row, type Tensor } from '../nn/tensor.ts';
import { type Grid, gridOf } from './grid.ts';
import { DESCRIPTION_WEIGHT, Mentions, nearness, type Term, weightOf } from './mentions.ts';
import { Smoother } from './smoother.ts';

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

export interface Features {
  /** [points, point features] */
  points: Tensor;
  /** [item features], and [points, pair features], for each item. */
  items: { own: Tensor; pairs: Tensor }[];
  /** The same for a stretch that no item covers. */
  gap: { own: Tensor; pairs: Tensor };
}

/** An item, with what it has in common with an episode. */
export interface Match {
  terms: Term[];
  /** Its cosine with each sentence. */
  cosines: Float32Array;
  /** Its cosine with each stock title. */
  stock: number[];
}

const logOdds = (probability: number): number => Math.log((probability + 1e-4) / (1.02 - probability)) / 3;
const largest = (values: Float32Array): number => values.reduce((best, value) => Math.max(best, value), 0);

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
      return { terms: this.#mentions.termsOf(item), cosines: this.#cosines(vector), stock };
    });
  }

  features(matches: readonly Match[]): Features {
    const { times } = this.grid;
    const count = this.#starts.length;
    const excesses = matches.map(({ cosines }) => {
      const usual = mean(cosines);
      return cosines.map((cosine) => 8 * (cosine - usual));
    });
    // The items compete for each sentence, with one another and with silence on the matter.
    const claims = excesses.map((excess) => excess.map((value) => Math.exp(1.5 * value)));
    const rivalry = new Float32Array(claims[0]!.length).fill(SILENCE);
    for (const claim of claims) addScaled(rivalry, claim, 1);

    const peaks = excesses.map((excess) => largest(excess) / 4);
    const unsaid = matches.map(
      ({ terms }) => weightOf(terms.filter((term) => term.times.length === 0)) / (weightOf(terms) + 0.1),
    );
    const order = orderliness(excesses.map((excess) => excess.indexOf(largest(excess))));
    const ofOutline = [
      2 * mean(peaks) - 1,
      2 * mean(unsaid),
      order,
      Math.log((300 * matches.length) / (times.at(-1)! + 1)),
    ];
    const items = matches.map(({ terms, cosines, stock }, index) => {
      const shares = claims[index]!.map((claim, sentence) => (3 * claim) / rivalry[sentence]!);
      const columns = [...this.#meaningColumns(excesses[index]!, shares), ...this.#wordColumns(terms)];
      const own = [
        ...[index === 0, index === matches.length - 1].map(Number),
        ...stock.map((cosine) => 2 * cosine),
        ...[peaks[index]!, 4 * mean(cosines), unsaid[index]!, Math.log1p(weightOf(terms))],
        ...columns.filter((_, column) => column % 4 === 2).map((column) => largest(column) / 2),
      ];
      return { own: floats([0, ...ofOutline, ...own]), pairs: fromColumns(columns, count) };
    });
    // A gap opens where no item explains the talk any longer.
    const envelope = rivalry.map((_, sentence) => Math.max(...excesses.map((excess) => excess[sentence]!)));
    const unclaimed = rivalry.map((total) => (3 * SILENCE) / total);
    const gap = {
      own: floats(items[0]!.own.data.map((_, index) => [1, ...ofOutline][index] ?? 0)),
      pairs: fromColumns([...this.#meaningColumns(envelope, unclaimed), ...this.#wordColumns([])], count),
    };
    return { points: this.#points, items, gap };
  }

  #cosines(vector: Float32Array): Float32Array {
    const length = Math.sqrt(dot(vector, vector));
    return new Float32Array(this.#embeddings.dims[0]!).map(
      (_, sentence) => dot(vector, row(this.#embeddings, sentence)) / length,
    );
  }

  #meaningColumns(excess: Float32Array, shares: Float32Array): Float32Array[] {
    const smoother = this.#smoother;
    return [
      ...[6, 25, 100].flatMap((seconds) => smoother.means(excess, seconds)),
      ...[15, 60].flatMap((seconds) =>
        smoother.peaks(
          excess.map((value) => value / 2),
          seconds,
        ),
      ),
      ...[12, 60].flatMap((seconds) => smoother.means(shares, seconds)),
    ];
  }

  #wordColumns(terms: readonly Term[]): Float32Array[] {
    const fade = (distance: number, seconds: number): number => 1 / (1 + (distance / seconds) ** 2);
    const measures: Parameters<typeof nearness>[2][] = [
      ...[8, 30, 120].flatMap((seconds) => [
        (ahead: number) => 2 * fade(ahead, seconds),
        (_: number, behind: number) => 2 * fade(behind, seconds),
      ]),
      // A word that is about to be said, for the first time in minutes.
      (ahead, behind) => 2 * fade(ahead, 25) * (1 - fade(behind, 200)),
    ];
    return measures.map((measure) => nearness(terms, this.#starts, measure));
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
