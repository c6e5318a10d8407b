import { signal } from '@preact/signals';
import type { Result, Title } from '../../../src/server/schemas.ts';
import { type ApiError, api } from '../api.ts';

const RETRY_MS = { offline: 2000, failed: 15_000 };
/** Titles a request, so that a slider's latest position never waits long for its turn. */
const MOST = 6;

type Starts = readonly { start: number }[];

function stretchKeys(chapters: Starts): string[] {
  return chapters.map(({ start }, index) => `${start}-${chapters[index + 1]?.start}`);
}

/** Segue's titles for stretches of an episode. It asks the server once for each, and until it has an answer. */
export class Titler {
  readonly error = signal<ApiError | undefined>(undefined);
  readonly #episode: string;
  readonly #known;
  #wanted: { chapters: Starts; indices: number[] } = { chapters: [], indices: [] };
  #busy = false;

  constructor(episode: string, chapters: Result['chapters']) {
    this.#episode = episode;
    this.#known = signal(
      new Map<string, Title>(stretchKeys(chapters).map((key, index) => [key, chapters[index]!])),
    );
  }

  /** A title for each chapter, where one has arrived. */
  titlesFor(chapters: Starts): (Title | undefined)[] {
    return stretchKeys(chapters).map((key) => this.#known.value.get(key));
  }

  /** Fetches titles for the chapters at `indices`, in place of any that were wanted before. */
  want(chapters: Starts, indices: number[]): void {
    this.#wanted = { chapters, indices };
    if (this.#busy) return;
    this.#busy = true;
    // Leaves the effect that called it, which must not depend on what is read there.
    queueMicrotask(() => this.#catchUp());
  }

  async #catchUp(): Promise<void> {
    for (;;) {
      const { chapters, indices } = this.#wanted;
      const keys = stretchKeys(chapters);
      const only = [...new Set(indices)]
        .filter((index) => !this.#known.value.has(keys[index]!))
        .slice(0, MOST);
      if (only.length === 0) break;
      try {
        const starts = chapters.map(({ start }) => start);
        const titles = await api.titles(this.#episode, starts, only);
        const fresh = only.map((index, at) => [keys[index]!, titles[at]!] as const);
        this.error.value = undefined;
        this.#known.value = new Map([...this.#known.value, ...fresh]);
      } catch (error) {
        this.error.value = error as ApiError;
        const pause = this.error.value.code === 'offline' ? RETRY_MS.offline : RETRY_MS.failed;
        await new Promise((resolve) => setTimeout(resolve, pause));
      }
    }
    this.#busy = false;
  }
}
