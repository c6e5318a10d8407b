/** How often each thing was seen. */
export class Counts extends Map<string, number> {
  static of(keys: Iterable<string>): Counts {
    const counts = new Counts();
    for (const key of keys) counts.add(key);
    return counts;
  }

  add(key: string, amount = 1): void {
    this.set(key, this.count(key) + amount);
  }

  count(key: string): number {
    return this.get(key) ?? 0;
  }
}

/** The first `count` items by falling score. Equals keep their order. */
export function best<Item>(items: readonly Item[], count: number, score: (item: Item) => number): Item[] {
  return items
    .map((item) => ({ item, score: score(item) }))
    .sort((left, right) => right.score - left.score)
    .slice(0, count)
    .map(({ item }) => item);
}
