import type { Interlude } from '../core/interlude.ts';
import { firstAtLeast } from '../core/search.ts';
import { runningTotals } from '../core/statistics.ts';
import type { Span } from '../core/time.ts';
import type { Weights } from '../nn/tensor.ts';
import { followsJingle, hearingOf } from './cues.ts';
import { oddsFactors } from './fusion.ts';
import { findLeadIns, runUp } from './lead-ins.ts';
import { soundModel } from './model.ts';
import { coverageOf, findJingles } from './show-jingles.ts';

/** Sentences that start within this many seconds of each other are rival places for one boundary. */
const RIVALS = 12;
/** A boundary this many seconds from a jingle is at the jingle. */
const PULL = 6;
/** However many of a show's chapters its jingles start, a sentence without one keeps this share of its probability. */
const LEAST_WITHOUT_JINGLE = 0.15;

/** Bayes' rule, where a sentence's rivals and "no chapter here" are the other outcomes. */
function weighed(starts: number[], probabilities: Float32Array, factors: Float32Array): Float32Array {
  const scaled = probabilities.map((probability, index) => probability * factors[index]!);
  const [before, after] = [runningTotals(probabilities), runningTotals(scaled)];
  return scaled.map((probability, index) => {
    const [first, end] = [
      firstAtLeast(starts, starts[index]! - RIVALS),
      firstAtLeast(starts, starts[index]! + RIVALS),
    ];
    const some = before[end]! - before[first]!;
    const total = Math.max(0, 1 - some) + (after[end]! - after[first]!) / Math.max(1, some);
    return Math.min(1, probability / total);
  });
}

/** Moves the probabilities of the sentences beside each jingle to the one that it leads into. */
function gather(scores: Float32Array, starts: number[], jingles: Map<number, Span>): void {
  for (const [index, { start, end }] of jingles) {
    for (let other = firstAtLeast(starts, start - PULL); starts[other]! <= end + PULL; other++) {
      if (other === 0 || jingles.has(other)) continue;
      const moved = Math.min(scores[other]!, 1 - scores[index]!);
      scores[index]! += moved;
      scores[other]! -= moved;
    }
  }
}

/** Corrects the text's probabilities by the audio. `own` is what `learnJingles` gave for the show, which may be nothing. */
export async function correct(
  sentences: readonly Span[],
  interludes: readonly Interlude[],
  probabilities: Float32Array,
  own: Weights,
): Promise<{ scores: Float32Array; jingles: Span[] }> {
  if (sentences.length === 0) return { scores: probabilities, jingles: [] };
  const starts = sentences.map(({ start }) => start);
  const leadIns = findLeadIns(sentences, interludes);
  const hearing = hearingOf(sentences, leadIns);
  const scores = weighed(
    starts,
    probabilities,
    await oddsFactors((await soundModel()).fusion, hearing, probabilities),
  );

  const known = findJingles(leadIns, own);
  const jingles = new Map<number, Span>();
  for (const [index, interlude] of leadIns) {
    const span = (known.has(index) || followsJingle(hearing, index)) && runUp(sentences, index, interlude);
    if (span) jingles.set(index, span);
  }
  gather(scores, starts, jingles);

  // An episode that plays none of the show's jingles may have new ones.
  const kept = known.size > 0 ? Math.max(1 - coverageOf(own), LEAST_WITHOUT_JINGLE) : 1;
  return {
    scores: scores.map((score, index) =>
      known.has(index) ? score + (1 - score) * known.get(index)! : score * kept,
    ),
    jingles: [...jingles.values()],
  };
}
