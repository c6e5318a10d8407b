import { logit, sum, summingTo } from '../core/statistics.ts';
import type { Evidence } from './evidence.ts';

/** How much each column of evidence counts towards a sentence's logit. `bilstm` counts by its own logit. */
export type Combiner = Record<string, number>;

/** For a model whose combiner was never fitted, which takes episodes that its scorers haven't seen. */
export const UNFITTED: Combiner = { bilstm: 0.45, reranker: 0.7 };

/** A sentence's values in these columns, as logits. */
export function logitsAt(evidence: Evidence, columns: readonly string[], sentence: number): number[] {
  return columns.map((name) => {
    const value = evidence[name]?.[sentence] ?? 0;
    return name === 'bilstm' ? logit(value) : value;
  });
}

/**
 * The BiLSTM's probabilities, shared out anew by the other evidence: among the sentences that the reranker
 * read, and among the rest. Their sums stay, as only the BiLSTM reads the whole episode.
 */
export function combine(evidence: Evidence, combiner: Combiner = UNFITTED): Float32Array {
  const { bilstm, reranked } = evidence;
  const columns = Object.keys(combiner).filter((name) => name in evidence);
  if (columns.length === 1) return bilstm!;
  const result = bilstm!.slice();
  for (const isRead of [true, false]) {
    const sentences = [...result.keys()].filter((at) => Boolean(reranked?.[at]) === isRead);
    // Where the reranker is silent, the others' weights make up for its own.
    const scale = reranked && !isRead ? 1 / combiner.bilstm! : 1;
    const logits = sentences.map(
      (at) =>
        scale *
        sum(logitsAt(evidence, columns, at).map((value, index) => value * combiner[columns[index]!]!)),
    );
    for (const [index, probability] of summingTo(sum(sentences.map((at) => bilstm![at]!)), logits).entries())
      result[sentences[index]!] = probability;
  }
  return result;
}
