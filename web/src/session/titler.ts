import { signal } from '@preact/signals';
import type { Result, Title } from '../../../src/server/schemas.ts';
import { api } from '../api.ts';

type Starts = readonly { start: number }[];

function stretchKeys(chapters: Starts): string[] {
  return chapters.map(({ start }, index) => `${start}-${chapters[index + 1]?.start}`);
}

/** Segue's titles for stretches of an episode. It asks the server once for each stretch. */
export class Titler {
  readonly #episode: string;
  readonly #known = signal(new Map<string, Title>());
  #wanted: Starts = [];
  #busy = false;

  constructor(episode: string, chapters: Result['chapters']) {
    this.#episode = episode;
    this.#remember(chapters, chapters);
  }

  /** A title for each chapter, where one has arrived. */
  titlesFor(chapters: Starts): (Title | undefined)[] {
    return stretchKeys(chapters).map((key) => this.#known.value.get(key));
  }

  /** Fetches what is missing. While a slider moves, only its latest position waits its turn. */
  async want(chapters: Starts): Promise<void> {
    this.#wanted = chapters;
    if (this.#busy || stretchKeys(chapters).every((key) => this.#known.peek().has(key))) return;
    this.#busy = true;
    const starts = chapters.map(({ start }) => start);
    // Without the server the stand-ins stay, and the next edit asks again.
    const titles = await api.titles(this.#episode, starts).catch(() => undefined);
    this.#busy = false;
    if (titles) this.#remember(chapters, titles);
    if (this.#wanted !== chapters) await this.want(this.#wanted);
  }

  #remember(chapters: Starts, titles: Title[]): void {
    const fresh = stretchKeys(chapters).map((key, index) => [key, titles[index]!] as const);
    this.#known.value = new Map([...fresh, ...this.#known.peek()]);
  }
}
