import type { Example } from '../../../core/episode.ts';
import type { Random } from '../../../core/random.ts';
import { clamp } from '../../../core/statistics.ts';
import { hardLabels } from '../../../features/labels.ts';
import { sentenceTokens } from '../../../features/sentence-encoder.ts';
import type { TextModel } from '../../../features/text-model.ts';

/** Two sentences in a row, as token ids. */
export interface Pair {
  first: number[];
  second: number[];
  /** The cosine that their vectors should have. */
  target: number;
}

const TARGET = { within: 0.5, across: -1 };

/**
 * At most `most` pairs, shortest first. Pairs across a boundary are rare, so a sample keeps all of them, up
 * to half its size.
 */
export function samplePairs(
  model: TextModel,
  examples: readonly Example[],
  most: number,
  random: Random,
): Pair[] {
  const all = examples.flatMap((example) => {
    const { sentences } = example.transcript;
    const starts = hardLabels(example);
    return sentences.slice(1).map(({ text }, index) => ({
      texts: [sentences[index]!.text, text],
      target: starts[index + 1] ? TARGET.across : TARGET.within,
    }));
  });
  const drawn = (target: number) => random.shuffled(all.filter((pair) => pair.target === target));
  const across = drawn(TARGET.across).slice(0, all.length > most ? most / 2 : undefined);
  const pairs = [...across, ...drawn(TARGET.within).slice(0, most - across.length)].map(
    ({ texts, target }) => ({
      first: sentenceTokens(model, texts[0]!),
      second: sentenceTokens(model, texts[1]!),
      target,
    }),
  );
  const length = ({ first, second }: Pair): number => Math.max(first.length, second.length);
  return random.shuffled(pairs).sort((left, right) => length(left) - length(right));
}

/** Neighbours among sorted pairs, so that little of a batch is padding. */
export function drawPairs(pairs: readonly Pair[], size: number, random: Random): Pair[] {
  // The window may overhang either end, or the shortest and longest pairs would seldom be drawn.
  const first = clamp(random.below(pairs.length + size) - size, 0, Math.max(0, pairs.length - size));
  return pairs.slice(first, first + size);
}
