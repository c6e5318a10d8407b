import type { Interlude } from '../core/interlude.ts';
import type { Span } from '../core/time.ts';
import type { Weights } from '../nn/tensor.ts';
import { findLeadIns, runUp } from './lead-ins.ts';
import { findJingles } from './show-jingles.ts';

/** Corrects the text's chances by the audio. `known` is what `learnJingles` gave for the show. */
export async function correct(
  sentences: readonly Span[],
  interludes: readonly Interlude[],
  chances: Float32Array,
  known: Weights,
): Promise<{ scores: Float32Array; jingles: Span[] }> {
  const leadIns = findLeadIns(sentences, interludes);
  const found = findJingles(leadIns, known);
  return {
    scores: chances.map((chance, index) => Math.max(chance, found.get(index) ?? 0)),
    jingles: [...found.keys()].flatMap((index) => runUp(sentences, index, leadIns.get(index)!) ?? []),
  };
}
