// Cue phrases: what people say as they close one subject and open another. A logistic regression on hashed n-grams.
import { sigmoid } from '../../core/statistics.ts';
import { tokensOf } from '../../core/tokens.ts';
import type { Sentence, Transcript } from '../../core/transcript.ts';
import type { Weights } from '../../nn/tensor.ts';
import type { Evidence, Scorer } from '../evidence.ts';

export const CUE_BUCKETS = 2 ** 17;
/** The sentences that are read, by their distance from the one in question. */
const OFFSETS = [-2, -1, 0, 1];
const MOST_TOKENS = 40;
const LONGEST_OPENING = 3;

/** FNV-1a. */
function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let index = 0; index < text.length; index++)
    value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return value;
}

function joined(left: number, right: number): number {
  const mixed = Math.imul(left ^ (left >>> 15), 0x2c1b3c6d) + right;
  return Math.imul(mixed ^ (mixed >>> 13), 0x297a2d39);
}

/** Hashes of a sentence's tokens, their pairs, the runs that open it, and its numbers of tokens and commas. */
function ngramsOf({ text }: Sentence): number[] {
  const tokens = tokensOf(text).slice(0, MOST_TOKENS).map(hash);
  const pairs = tokens.map((token, index) => joined(token, tokens[index + 1] ?? 0));
  const openings = tokens
    .slice(0, LONGEST_OPENING)
    .map((_, last) => tokens.slice(0, last + 1).reduce(joined, 1));
  const shape = [Math.round(2 * Math.log1p(tokens.length)), -text.split(',').length];
  return [...new Set([...tokens, ...pairs, ...openings, ...shape])];
}

/** Gives the buckets of the n-grams around a sentence's start. */
export function cueReader(sentences: readonly Sentence[]): (sentence: number) => Int32Array {
  const ngrams = sentences.map(ngramsOf);
  return (sentence) => {
    const buckets: number[] = [];
    for (const offset of OFFSETS) {
      for (const ngram of ngrams[sentence + offset] ?? [])
        buckets.push((joined(ngram, offset) >>> 8) % CUE_BUCKETS);
    }
    return Int32Array.from(buckets);
  };
}

export function cueLogit(buckets: Int32Array, weights: Float32Array): number {
  let total = 0;
  for (const bucket of buckets) total += weights[bucket]!;
  return total;
}

/** The logit of a signpost before any evidence. */
export const SIGNPOST_PRIOR = -6;

/**
 * `cues` is what the words add to a boundary's logit, and `habits` what they add in one show. `signposts` is the
 * probability that a presenter opens a part here, by its number or after a teaser. Each is 0 in a language that it has not learned.
 */
export function cueColumns({ sentences, language = 'en' }: Transcript, learned: Weights): Evidence {
  const bucketsAt = cueReader(sentences);
  const columnOf = (name: string, link: (logit: number) => number): Float32Array => {
    const weights = learned.get(`${name}.${language}`)?.data;
    return Float32Array.from(sentences, (_, at) => (weights ? link(cueLogit(bucketsAt(at), weights)) : 0));
  };
  return {
    cues: columnOf('cues', (logit) => logit),
    habits: columnOf('habits', (logit) => logit),
    signposts: columnOf('signposts', (logit) => sigmoid(SIGNPOST_PRIOR + logit)),
  };
}

export const cues: Scorer = {
  version: 1,
  load: async ({ weights }) => ({ score: async ({ transcript }) => cueColumns(transcript, weights) }),
};
