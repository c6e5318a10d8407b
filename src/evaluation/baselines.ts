import { mean } from '../core/statistics.ts';
import type { Sentence, Transcript } from '../core/transcript.ts';
import { lowerCaseWords } from './rouge.ts';

/** The baseline that reads nothing: a chapter start every `interval` seconds. */
export function evenStarts(duration: number, interval = 300): number[] {
  return Array.from({ length: Math.max(1, Math.ceil(duration / interval)) }, (_, index) => index * interval);
}

export interface TilingSettings {
  /** Sentences on each side of a gap. */
  block: number;
  /** How deep a dip must be, in standard deviations above the episode's mean depth. */
  cutoff: number;
  /** The shortest chapter, in seconds. */
  minLength: number;
}

/** The best of `npm run bench -- accuracy --tune` on the default model's training shows. */
const TUNED: TilingSettings = { block: 20, cutoff: 0.5, minLength: 30 };

/** The lexical baseline, after Hearst's TextTiling: chapters start where word overlap dips. */
export function lexicalTiling(transcript: Transcript, settings = TUNED): number[] {
  return startsAtDips(transcript, dipDepths(transcript.sentences, settings.block), settings);
}

/** For the gap before each sentence, the cosine between the rarity-weighted words of the blocks on each side. */
function wordOverlap(sentences: readonly Sentence[], block: number): number[] {
  const vocabulary = new Map<string, { sentences: number; counts: [before: number, after: number] }>();
  const bags = sentences.map(({ text }) =>
    [...new Set(lowerCaseWords(text))].map((word) => {
      const entry = vocabulary.get(word) ?? { sentences: 0, counts: [0, 0] };
      vocabulary.set(word, entry);
      entry.sentences++;
      return entry;
    }),
  );

  // The blocks slide, so each step only updates the sums for the sentences that enter and leave.
  let product = 0;
  const squares: [before: number, after: number] = [0, 0];
  const move = (index: number, side: 0 | 1, by: 1 | -1): void => {
    for (const { sentences: frequency, counts } of bags[index] ?? []) {
      const weight = Math.log(bags.length / frequency) ** 2;
      product += weight * by * counts[1 - side]!;
      squares[side] += weight * (2 * by * counts[side] + 1);
      counts[side] += by;
    }
  };
  for (let index = 0; index < block; index++) move(index, 1, 1);
  return bags.map((_, gap) => {
    const overlap = Math.min(...squares) > 1e-6 ? product / Math.sqrt(squares[0] * squares[1]) : 0;
    move(gap, 1, -1);
    move(gap + block, 1, 1);
    move(gap, 0, 1);
    move(gap - block, 0, -1);
    return overlap;
  });
}

/** How far each gap's overlap lies below the highest within a block on each side, standardised. */
export function dipDepths(sentences: readonly Sentence[], block: number): number[] {
  const overlap = wordOverlap(sentences, block);
  const peak = (from: number, to: number): number => Math.max(...overlap.slice(Math.max(0, from), to + 1));
  const depths = overlap.map((value, gap) => peak(gap - block, gap) + peak(gap, gap + block) - 2 * value);
  const centre = mean(depths);
  const spread = Math.sqrt(mean(depths.map((depth) => (depth - centre) ** 2))) || 1;
  return depths.map((depth) => (depth - centre) / spread);
}

/** Takes the deepest dips first, and none that would make a chapter too short. */
export function startsAtDips(
  { sentences, duration }: Transcript,
  depths: readonly number[],
  { cutoff, minLength }: TilingSettings,
): number[] {
  const isDip = (gap: number): boolean =>
    depths[gap]! > cutoff && depths[gap]! >= Math.max(depths[gap - 1] ?? cutoff, depths[gap + 1] ?? cutoff);
  const gaps = [...depths.keys()].filter(isDip).sort((a, b) => depths[b]! - depths[a]!);
  const starts = [0];
  for (const gap of gaps) {
    const { start } = sentences[gap]!;
    if (duration - start >= minLength && starts.every((other) => Math.abs(start - other) >= minLength))
      starts.push(start);
  }
  return starts.sort((a, b) => a - b);
}
