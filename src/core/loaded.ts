interface Releasable {
  dispose?(): Promise<void>;
}

/** Things that are loaded once, when first asked for, and released together. */
export class Loaded {
  readonly #items = new Map<string, Promise<object & Releasable>>();

  /** One name must always stand for one kind of item. */
  async get<Item extends object>(name: string, load: () => Promise<Item>): Promise<Item> {
    const shared = this.#items.get(name) as Promise<Item> | undefined;
    // Another call's load may fail by that call's own abort signal, so this one then tries for itself.
    if (shared) return shared.catch(() => this.get(name, load));
    const loading = load().catch((error) => {
      this.#items.delete(name);
      throw error;
    });
    this.#items.set(name, loading);
    return loading;
  }

  async dispose(): Promise<void> {
    const outcomes = await Promise.allSettled(this.#items.values());
    this.#items.clear();
    for (const outcome of outcomes) if (outcome.status === 'fulfilled') await outcome.value.dispose?.();
  }
}
