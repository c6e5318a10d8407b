import type { Episode } from '../core/episode.ts';
import { SegueError } from '../core/errors.ts';
import { Loaded } from '../core/loaded.ts';
import type { Task } from '../core/task.ts';
import type { Encoders } from '../features/encoders.ts';
import { withSound } from './audio.ts';
import type { Scored } from './candidates.ts';
import { combine } from './combine.ts';
import type { Evidence } from './evidence.ts';
import type { Model } from './model.ts';
import type { Observed } from './ranker/features.ts';
import { rank } from './ranker/rank.ts';
import { SCORERS } from './scorers/registry.ts';

/** Runs a boundary model's stages: its scorers, the combiner, the ranker, and the correction by the audio. */
export class Detector {
  readonly #model: Model;
  readonly #encoders: Encoders;
  readonly #loaded = new Loaded();

  constructor(model: Model, encoders: Encoders) {
    this.#model = model;
    this.#encoders = encoders;
  }

  /** The columns of all of the model's scorers, for an episode with at least one sentence. */
  async evidence(episode: Episode, task: Task): Promise<Evidence> {
    const evidence: Evidence = {};
    for (const name of this.#model.scorers) {
      if (!Object.hasOwn(SCORERS, name))
        throw new SegueError('model', `The model needs a scorer named "${name}"; upgrade Segue to use it.`);
      const scorer = await this.#loaded.get(name, () => SCORERS[name]!.load(this.#model, this.#encoders));
      Object.assign(evidence, await scorer.score(episode, evidence, task));
    }
    return evidence;
  }

  /** All that the ranker reads of such an episode. */
  async observe(episode: Episode, task: Task): Promise<Observed> {
    const evidence = await this.evidence(episode, task);
    return {
      transcript: episode.transcript,
      evidence,
      probabilities: combine(evidence, this.#model.combiner),
      embeddings: await this.#encoders.encode('minilm', episode, task),
    };
  }

  async score(episode: Episode, task: Task): Promise<Scored> {
    const model = this.#model;
    if (episode.transcript.sentences.length === 0) return withSound(model, episode, new Float32Array());
    const scores = model.ranker
      ? rank(model, await this.observe(episode, task))
      : combine(await this.evidence(episode, task), model.combiner);
    return withSound(model, episode, scores);
  }

  dispose(): Promise<void> {
    return this.#loaded.dispose();
  }
}
