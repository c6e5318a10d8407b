// How well a run of sentences hangs together, against the episode as a whole.
import { clamp, mean } from '../../core/statistics.ts';
import { tokensOf } from '../../core/tokens.ts';
import type { Sentence } from '../../core/transcript.ts';
import { addScaled, dot, row, type Tensor } from '../../nn/tensor.ts';

/** Opens a run. Each call of the result extends it by the next block of sentences, and scores the run so far. */
export type Coherence = () => (block: number) => number;

/** The strength of the episode's own distribution as a prior for a chapter's. */
const PRIOR_WORDS = 300;
/** A word in more than this share of the sentences says nothing of the subject. */
const COMMON = 1 / 25;
/** Words are far from independent, so the ratio is counted in units of this many nats. */
const NATS = 10;
const STEM_LETTERS = 6;
/** A sentence of fewer tokens is a filler. */
const FEWEST_TOKENS = 9;

/** Stems, or pairs of characters where words aren't spaced. */
function termsOf({ text }: Sentence): Set<string> {
  return new Set(
    tokensOf(text).map((token, index, tokens) =>
      token.length === 1 ? token + tokens[index + 1] : token.slice(0, STEM_LETTERS),
    ),
  );
}

/** The log likelihood ratio of a run's words under a Dirichlet compound multinomial (Eisenstein and Barzilay 2008). */
export function lexicalCoherence(sentences: readonly Sentence[], blocks: number[][]): Coherence {
  const terms = sentences.map((sentence) => [...termsOf(sentence)]);
  const frequencies = new Map<string, number>();
  for (const term of terms.flat()) frequencies.set(term, (frequencies.get(term) ?? 0) + 1);
  const telling = [...frequencies].filter(
    ([, count]) => count > 1 && count < Math.max(5, COMMON * sentences.length),
  );
  const ids = new Map(telling.map(([term], id) => [term, id]));
  const words = blocks.map((block) =>
    block.flatMap((at) => terms[at]!).flatMap((term) => ids.get(term) ?? []),
  );
  const total = words.flat().length;
  const priors = telling.map(([, count]) => (PRIOR_WORDS * count) / total);

  return () => {
    const counts = new Float32Array(ids.size);
    let [length, ratio] = [0, 0];
    return (block) => {
      for (const id of words[block]!)
        ratio += Math.log((1 + counts[id]!++ / priors[id]!) / (1 + length++ / PRIOR_WORDS));
      return ratio / NATS;
    };
  };
}

/** The meanings of an episode's sentences, without its fillers. */
export interface Meanings {
  /** By sentence: unit vectors, less the episode's overall subject. */
  directions: Map<number, Float32Array>;
  /** The share of the likeness of neighbouring sentences that far ones lack: most in a bulletin, least in a lesson. */
  variety: number;
  width: number;
}

export function meaningsOf(sentences: readonly Sentence[], embeddings: Tensor): Meanings {
  const width = embeddings.dims[1]!;
  const telling = [...sentences.keys()].filter((at) => tokensOf(sentences[at]!.text).length >= FEWEST_TOKENS);
  const vectors = telling.map((at) => row(embeddings, at));
  const centre = new Float32Array(width);
  for (const vector of vectors) addScaled(centre, vector, 1 / vectors.length);
  const near = mean(vectors.slice(1).map((vector, index) => dot(vector, vectors[index]!)));
  // The mean cosine of all pairs, without each sentence's with itself.
  const far = (vectors.length * dot(centre, centre) - 1) / (vectors.length - 1);

  const directions = telling.map((at, index): [number, Float32Array] => {
    const vector = vectors[index]!.slice();
    addScaled(vector, centre, -1);
    const length = Math.sqrt(dot(vector, vector) + 1e-6);
    return [at, vector.map((value) => value / length)];
  });
  return {
    directions: new Map(directions),
    variety: near > 0 ? clamp(1 - far / near, 0.2, 0.75) : 0.5,
    width,
  };
}

/** The sum of the cosines between a run's sentences, shrunk as if `prior` more sentences had no subject. */
export function semanticCoherence(
  { directions, width }: Meanings,
  blocks: number[][],
  prior: number,
): Coherence {
  const telling = blocks.map((block) =>
    block.map((at) => directions.get(at)).filter((vector) => vector !== undefined),
  );
  const sums = telling.map((vectors) => {
    const total = new Float32Array(width);
    for (const vector of vectors) addScaled(total, vector, 1);
    return total;
  });

  return () => {
    const total = new Float32Array(width);
    let count = 0;
    return (block) => {
      addScaled(total, sums[block]!, 1);
      count += telling[block]!.length;
      return (dot(total, total) - count) / (count + prior);
    };
  };
}
