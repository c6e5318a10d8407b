import { batch, computed, effect, type ReadonlySignal, signal } from '@preact/signals';
import type { Stored } from '../../../src/server/editor/schemas.ts';
import { type ApiError, api } from '../api.ts';
import { type Draft, toReview } from '../editing/draft.ts';

const RETRY_MS = 2000;

/** `unwritten`: nothing has been edited, and the chapters come from somewhere other than the file. */
export type SaveState = 'unwritten' | 'saving' | 'saved' | 'failed' | 'conflict';

/** The chapter file at some moment. Its `signature` is that of the draft that it stands for. */
interface Version {
  revision: string;
  signature?: string;
}

function signatureOf(draft: Draft): string {
  return JSON.stringify(toReview(draft));
}

/** Keeps the chapter file equal to the draft, one request at a time. Undoing every edit puts the file back as it was. */
export class Saver {
  readonly error = signal<ApiError | undefined>(undefined);
  readonly #episode: string;
  readonly #draft: ReadonlySignal<Draft>;
  readonly #signature = computed((): string => signatureOf(this.#draft.value));
  readonly #disk = signal<Version>({ revision: '' });
  /** A draft that was sent and not answered. It may be in the file, so it is sent again before any other. */
  readonly #sent = signal<Draft | undefined>(undefined);
  #opened!: { signature?: string; text: string; holdsChapters: boolean };
  #running?: Promise<void>;

  readonly unsaved = computed(
    (): boolean => this.#sent.value !== undefined || this.#signature.value !== this.#disk.value.signature,
  );

  readonly state = computed((): SaveState => {
    const [error, isAsOpened] = [this.error.value, this.#disk.value.signature === this.#opened.signature];
    if (this.unsaved.value) return !error ? 'saving' : error.code === 'changed' ? 'conflict' : 'failed';
    return isAsOpened && !this.#opened.holdsChapters ? 'unwritten' : 'saved';
  });

  constructor(episode: string, draft: ReadonlySignal<Draft>, stored: Stored) {
    this.#episode = episode;
    this.#draft = draft;
    this.adopt(stored, draft.value);
    effect(() => {
      if (this.state.value === 'saving') void this.flush();
      if (this.state.value !== 'failed') return;
      const retry = setInterval(() => this.flush(), RETRY_MS);
      return () => clearInterval(retry);
    });
  }

  get revision(): string {
    return this.#disk.value.revision;
  }

  /** Resolves once the file is up to date, or `error` says why it isn't. */
  flush(): Promise<void> {
    this.#running ??= this.#catchUp().finally(() => {
      this.#running = undefined;
      if (this.state.value === 'saving') void this.flush();
    });
    return this.#running;
  }

  /** Takes note that the file is `stored`, which opens as `draft`. */
  adopt({ revision, text, chapters, origin }: Stored, draft: Draft): void {
    const signature = signatureOf(draft);
    this.#opened = { signature, text, holdsChapters: !origin && chapters.some(({ hidden }) => !hidden) };
    this.#settle({ revision, signature });
  }

  /** Replaces whatever the file holds, even if it is damaged. The draft is then saved over the file as it opened. */
  async overwrite(): Promise<void> {
    const { text, signature } = this.#opened;
    this.#settle({ ...(await api.restore(this.#episode, text)), signature });
  }

  /** Embedding leaves a note in the file, which no undo should take away. */
  embedded(revision: string): void {
    this.#opened.signature = undefined;
    this.#settle({ ...this.#disk.value, revision });
  }

  #settle(disk: Version): void {
    batch(() => {
      this.#disk.value = disk;
      this.#sent.value = this.error.value = undefined;
    });
  }

  async #catchUp(): Promise<void> {
    // Leaves the effect that called it, which must not depend on what is read here.
    await Promise.resolve();
    try {
      while (this.unsaved.value) {
        this.#sent.value ??= this.#draft.value;
        const signature = signatureOf(this.#sent.value);
        const { revision } = await (signature === this.#opened.signature
          ? api.restore(this.#episode, this.#opened.text, this.revision)
          : api.save(this.#episode, toReview(this.#sent.value), this.revision));
        this.#settle({ revision, signature });
      }
    } catch (error) {
      batch(() => {
        this.error.value = error as ApiError;
        if (this.error.value.code !== 'offline') this.#sent.value = undefined;
      });
    }
  }
}
