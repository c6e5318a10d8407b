import type { Episode } from '../core/episode.ts';
import { Loaded } from '../core/loaded.ts';
import type { Task } from '../core/task.ts';
import type { Span } from '../core/time.ts';
import type { EncodersOf } from '../features/meanings.ts';
import { decodeAdverts } from './adverts.ts';
import { type Constraints, type Start, withAdverts } from './layout.ts';
import { type Segment, toSegments, withKinds } from './segments.ts';
import { Tagger, TEXT_MODELS, taggerFor } from './tagger.ts';

export interface KindOptions extends Constraints {
  /** The starts are the user's: none is added, moved or dropped. */
  keepStarts?: boolean;
  /** Music that runs up to a sentence. */
  jingles?: readonly Span[];
}

/** The stage between boundaries and titles: it cuts out the adverts, and marks the intro and the credits. */
export class KindFinder {
  readonly #encodersOf: EncodersOf;
  readonly #loaded = new Loaded();

  constructor(encodersOf: EncodersOf) {
    this.#encodersOf = encodersOf;
  }

  /** `starts` are in order. */
  async segment(
    episode: Episode,
    starts: readonly Start[],
    options: KindOptions,
    task: Task,
  ): Promise<Segment[]> {
    const { transcript } = episode;
    const { sentences, duration, language } = transcript;
    if (sentences.length === 0) return toSegments(starts, duration);
    const name = taggerFor(language);
    const vectors = await (await this.#encodersOf(TEXT_MODELS[name])).encode('minilm', episode, task);
    const tagger = await this.#loaded.get(name, () => Tagger.load(name));
    const tags = await tagger.tag(sentences, vectors);

    const adverts = decodeAdverts(transcript, tags, options.jingles);
    const laidOut = options.keepStarts ? starts : withAdverts(starts, adverts, duration, options);
    return withKinds(toSegments(laidOut, duration), transcript, tags, adverts);
  }

  dispose(): Promise<void> {
    return this.#loaded.dispose();
  }
}
