import type { Episode } from '../core/episode.ts';
import { Loaded } from '../core/loaded.ts';
import type { Task } from '../core/task.ts';
import type { Encoders } from '../features/encoders.ts';
import { withAnnouncements } from './announcements.ts';
import type { Scored } from './candidates.ts';
import type { Model } from './model.ts';
import { Reviewer } from './reviewer.ts';
import { Segmenter } from './segmenter.ts';
import { withSound } from './with-sound.ts';

/** All that goes into a model's chances: its network, its reviewer, and what is announced and heard. */
export class Scorer {
  readonly #model: Model;
  readonly #encoders: Encoders;
  readonly #reviewer: Reviewer;
  readonly #loaded = new Loaded();

  constructor(model: Model, encoders: Encoders) {
    this.#model = model;
    this.#encoders = encoders;
    this.#reviewer = new Reviewer(model, encoders);
  }

  async score(episode: Episode, task: Task): Promise<Scored> {
    const model = this.#model;
    const { transcript } = episode;
    const segmenter = await this.#loaded.get('segmenter', () => Segmenter.load(model, this.#encoders));
    const chances = await this.#reviewer.review(transcript, await segmenter.chances(episode, task), task);
    // A paper's model gets no help that the paper didn't give it.
    return withSound(model, episode, model.preset ? chances : withAnnouncements(transcript, chances));
  }

  async dispose(): Promise<void> {
    await this.#loaded.dispose();
    await this.#reviewer.dispose();
  }
}
