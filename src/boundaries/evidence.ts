import type { Episode } from '../core/episode.ts';
import type { Asset } from '../core/stage.ts';
import type { Task } from '../core/task.ts';
import type { Encoders } from '../features/encoders.ts';
import type { Model } from './model.ts';

/** Named columns, each with a value for every sentence. */
export type Evidence = Record<string, Float32Array>;

interface LoadedScorer {
  /** For an episode with at least one sentence. `earlier` holds the columns of the scorers before this one. */
  score(episode: Episode, earlier: Evidence, task: Task): Promise<Evidence>;
  dispose?(): Promise<void>;
}

/** A source of evidence on where chapters start. */
export interface Scorer {
  /** Raise it when the same episode and weights would give other evidence. */
  version: number;
  /** The pretrained models that it reads, besides those of the model's encoders. */
  assets?(model: Model): Asset[];
  load(model: Model, encoders: Encoders): Promise<LoadedScorer>;
}
