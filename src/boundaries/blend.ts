import { logit, sigmoid, sum } from '../core/statistics.ts';
import type { Evidence } from './evidence.ts';

/** How much each network's logit counts. */
const WEIGHTS = { bilstm: 0.45, reranker: 0.7 };

/** The probabilities for these logits, once all are shifted alike so that the probabilities sum to `total`. */
function summingTo(total: number, logits: number[]): number[] {
  const shifted = (shift: number): number[] => logits.map((value) => sigmoid(value + shift));
  let shift = 0;
  for (let step = 16; step > 1e-4; step /= 2) shift += sum(shifted(shift)) > total ? -step : step;
  return shifted(shift);
}

/** The BiLSTM's probabilities, shared out anew by any reranker. Their sum stays, as only the BiLSTM reads it all. */
export function blend({ bilstm, reranker, reranked }: Evidence): Float32Array {
  if (!reranker || !reranked) return bilstm!;
  const read = [...reranked.keys()].filter((sentence) => reranked[sentence]);
  const logits = read.map((at) => WEIGHTS.bilstm * logit(bilstm![at]!) + WEIGHTS.reranker * reranker[at]!);
  const result = bilstm!.slice();
  for (const [index, probability] of summingTo(sum(read.map((at) => bilstm![at]!)), logits).entries())
    result[read[index]!] = probability;
  return result;
}
