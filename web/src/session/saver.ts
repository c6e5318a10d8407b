import { batch, computed, effect, type ReadonlySignal, signal } from '@preact/signals';
import type { Stored } from '../../../src/server/schemas.ts';
import { type ApiError, api } from '../api.ts';
import { type Draft, fingerprint, toChapters, toDraft } from '../editing/draft.ts';

const RETRY_MS = 2000;

export type SaveState = 'unreviewed' | 'saving' | 'saved' | 'failed' | 'conflict';

/** What the chapter file is known to hold. Until it is reviewed, `draft` is what the editor opened with. */
interface OnDisk {
  revision: string;
  reviewed: boolean;
  draft: Draft;
}

/** Writes each edit to the chapter file, one request at a time. Opening an episode writes nothing. */
export class Saver {
  readonly error = signal<ApiError | undefined>(undefined);
  readonly #episode: string;
  readonly #duration: number;
  readonly #draft: ReadonlySignal<Draft>;
  readonly #disk;
  /** A save is due whatever the draft: it was asked for, or the last one's outcome isn't known. */
  readonly #due = signal(false);
  /** The fingerprints of saves that got no answer, any of which may have reached the file. */
  readonly #unanswered = new Set<string>();
  #running?: Promise<void>;

  readonly unsaved = computed((): boolean => {
    const { reviewed, draft } = this.#disk.value;
    if (this.#due.value) return true;
    if (reviewed) return this.#draft.value.entries !== draft.entries;
    // Confirming a boundary changes nothing for listeners, and is not yet approval of the whole.
    return fingerprint(this.#draft.value) !== fingerprint(draft);
  });

  readonly state = computed((): SaveState => {
    if (!this.unsaved.value) return this.#disk.value.reviewed ? 'saved' : 'unreviewed';
    if (!this.error.value) return 'saving';
    return this.error.value.code === 'changed' ? 'conflict' : 'failed';
  });

  constructor(
    episode: string,
    duration: number,
    draft: ReadonlySignal<Draft>,
    { revision, reviewed }: Stored,
  ) {
    this.#episode = episode;
    this.#duration = duration;
    this.#draft = draft;
    this.#disk = signal<OnDisk>({ revision, reviewed, draft: draft.value });
    effect(() => {
      if (this.state.value === 'saving') void this.#save();
      if (this.state.value !== 'failed') return;
      const retry = setInterval(() => this.#save(), RETRY_MS);
      return () => clearInterval(retry);
    });
  }

  get revision(): string {
    return this.#disk.value.revision;
  }

  /** Saves the chapters as reviewed, edited or not. Resolves with whether the file now holds them. */
  async approve(): Promise<boolean> {
    if (!this.#disk.value.reviewed) this.#due.value = true;
    await this.#save();
    return !this.unsaved.value;
  }

  /** Takes note that the file holds `stored`. A draft other than `draft` then replaces it. */
  adopt({ revision, reviewed }: Stored, draft: Draft): void {
    this.#settle({ revision, reviewed, draft });
  }

  #settle(disk: OnDisk): void {
    this.#unanswered.clear();
    batch(() => {
      this.#disk.value = disk;
      this.#due.value = false;
      this.error.value = undefined;
    });
  }

  #save(): Promise<void> {
    this.#running ??= this.#catchUp().finally(() => {
      this.#running = undefined;
      if (this.state.value === 'saving') void this.#save();
    });
    return this.#running;
  }

  async #send(draft: Draft): Promise<OnDisk> {
    try {
      const save = { revision: this.revision, chapters: toChapters(draft), duration: this.#duration };
      return { ...(await api.save(this.#episode, save)), reviewed: true, draft };
    } catch (error) {
      const { code } = error as ApiError;
      if (code === 'offline') this.#unanswered.add(fingerprint(draft));
      if (code !== 'changed' || this.#unanswered.size === 0) throw error;
      // A server that died between writing and answering changed the file itself, which is no conflict.
      const { revision, chapters } = await api.stored(this.#episode);
      const found = toDraft(chapters, this.#duration);
      if (!this.#unanswered.has(fingerprint(found))) throw error;
      return { revision, reviewed: true, draft: found };
    }
  }

  async #catchUp(): Promise<void> {
    // Leaves the effect that called it, which must not depend on what is read here.
    await Promise.resolve();
    try {
      while (this.unsaved.value) {
        this.#due.value = true;
        this.#settle(await this.#send(this.#draft.value));
      }
    } catch (error) {
      this.error.value = error as ApiError;
    }
  }
}
