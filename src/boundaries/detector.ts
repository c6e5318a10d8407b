import type { Episode } from '../core/episode.ts';
import { SegueError } from '../core/errors.ts';
import { Loaded } from '../core/loaded.ts';
import type { Task } from '../core/task.ts';
import type { Encoders } from '../features/encoders.ts';
import { withAnnouncements } from './announcements.ts';
import { withSound } from './audio.ts';
import { blend } from './blend.ts';
import type { Scored } from './candidates.ts';
import type { Evidence } from './evidence.ts';
import type { Model } from './model.ts';
import { SCORERS } from './scorers/registry.ts';

/** Runs a boundary model's stages: its scorers, the combiner, and the correction by the audio. */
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

  async score(episode: Episode, task: Task): Promise<Scored> {
    const model = this.#model;
    const { transcript } = episode;
    if (transcript.sentences.length === 0) return withSound(model, episode, new Float32Array());
    const probabilities = blend(await this.evidence(episode, task));
    // A paper's model gets no help that the paper didn't give it.
    return withSound(
      model,
      episode,
      model.preset ? probabilities : withAnnouncements(transcript, probabilities),
    );
  }

  dispose(): Promise<void> {
    return this.#loaded.dispose();
  }
}
