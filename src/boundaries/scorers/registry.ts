import type { Scorer } from '../evidence.ts';
import { bilstm } from './bilstm.ts';
import { cues } from './cues.ts';
import { reranker } from './reranker.ts';

/** Every scorer, by the name under which a model file lists it. */
export const SCORERS: Record<string, Scorer> = { bilstm, reranker, cues };
