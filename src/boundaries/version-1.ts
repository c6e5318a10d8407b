import type { Weights } from '../nn/tensor.ts';

/** The fields of a version 1 design that version 2 keeps elsewhere. The others are unchanged. */
interface Version1 {
  reviewer?: string;
  eagerness: number;
  pace?: number;
  threshold?: number;
}

function renamed(weight: string): string {
  return weight
    .replace(/^reviewer\./, 'reranker.')
    .replace(/^jingles\.print\./, 'jingles.fingerprint.')
    .replace(/^jingles\.chances$/, 'jingles.probabilities');
}

/** Migrates what a version 1 model file holds. The result is checked like any other design. */
export function fromVersion1({ design, weights }: { design: Version1; weights: Weights }): {
  design: unknown;
  weights: Weights;
} {
  const { reviewer, eagerness, pace, threshold, ...unchanged } = design;
  const reranker = reviewer && pace ? { textModel: reviewer, candidatesPerHour: 2 * pace } : undefined;
  return {
    design: {
      ...unchanged,
      scorers: reranker ? ['bilstm', 'reranker'] : ['bilstm'],
      reranker,
      decoder: { calibrationScale: eagerness, chaptersPerHour: pace, threshold },
    },
    weights: new Map([...weights].map(([name, tensor]) => [renamed(name), tensor])),
  };
}
