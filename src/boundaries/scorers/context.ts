import { column } from '../../nn/tensor.ts';
import type { Scorer } from '../evidence.ts';

/** The `context` encoder's own logit. The BiLSTM learned it on episodes that it knew, and so trusts it too much. */
export const context: Scorer = {
  version: 1,
  load: async (_, encoders) => ({
    score: async (episode, _earlier, task) => ({
      context: column(await encoders.encode('context', episode, task), 0),
    }),
  }),
};
