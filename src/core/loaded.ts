interface Releasable {
  dispose?(): Promise<void>;
}

/** Things that are loaded once, when first asked for, and released together. */
export class Loaded {
  readonly #items = new Map<string, Promise<object & Releasable>>();

  /** One name must always stand for one kind of item. */
  async get<Item extends object>(name: string, load: () => Promise<Item>): Promise<Item> {
    const shared = this.#items.get(name) as Promise<Item> | undefined;
    // A shared load may have been aborted by the call that started it, so on failure this call retries.
    if (shared) return shared.catch(() => this.get(name, load));
    const loading = load().catch((error) => {
      this.#items.delete(name);
      throw error;
    });
    this.#items.set(name, loading);
    return loading;
  }

  /** Whatever is asked for from now on is loaded anew. */
  async dispose(): Promise<void> {
    const outcomes = Promise.allSettled(this.#items.values());
    this.#items.clear();
    for (const outcome of await outcomes) if (outcome.status === 'fulfilled') await outcome.value.dispose?.();
  }
}
