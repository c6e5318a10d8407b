interface Timed {
  start: number;
}

/** The index of the last item that starts at or before `time`, or 0 where none does. */
export function indexAt(items: readonly Timed[], time: number): number {
  let low = 0;
  let high = items.length - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (items[middle]!.start <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The index of the item whose start is closest to `time`. */
export function nearestIndex(items: readonly Timed[], time: number): number {
  const before = indexAt(items, time);
  const after = items[before + 1];
  return after && after.start - time < time - items[before]!.start ? before + 1 : before;
}

/** The index of the sentence that a chapter at `time` opens on. One at a jingle opens on the words after it. */
export function openingIndex(sentences: readonly (Timed & { end: number })[], time: number): number {
  const before = indexAt(sentences, time);
  const inPause = before + 1 < sentences.length && time >= sentences[before]!.end;
  return inPause ? before + 1 : nearestIndex(sentences, time);
}

/** The closest start after `time`, or before it. */
export function neighbour(items: readonly Timed[], time: number, direction: 1 | -1): number | undefined {
  const found =
    direction > 0 ? items.find(({ start }) => start > time) : items.findLast(({ start }) => start < time);
  return found?.start;
}
