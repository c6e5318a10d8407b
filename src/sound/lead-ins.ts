import type { Interlude } from '../core/interlude.ts';
import { firstAtLeast } from '../core/search.ts';
import type { Span } from '../core/time.ts';

/** Seconds by which a sentence's start may miss the interlude before it, where its time was only guessed. */
const REACH = 4;
/** Seconds of what passes for speech that may break one sound in two, as a drum or a sung note does. */
const BREAK = 1.5;
/** Decibels below speech. A quieter sound is a bed or a room, and is never a jingle. */
const QUIETEST_JINGLE = -15;
/** Longer music is a part of the show in itself, and the next chapter starts after it. */
const LONGEST_JINGLE = 20;
/** Seconds. Little but music plays in the clear for so long, even of a kind that the embedder doesn't know. */
const SURELY_MUSIC = 6;

const energyOf = ({ start, end, level }: Interlude): number => (end - start) * 10 ** (level / 10);

/** The sound that has the most energy, from its first part to its last. */
function mainSound(parts: Interlude[]): Interlude {
  const main = parts.reduce((best, part) => (energyOf(part) > energyOf(best) ? part : best));
  let { start, end } = main;
  for (const part of parts.toReversed())
    if (part.start < start && start - part.end <= BREAK) start = part.start;
  for (const part of parts) if (part.end > end && part.start - end <= BREAK) end = part.end;
  return { ...main, start, end, music: end - start >= SURELY_MUSIC ? 1 : main.music };
}

/** What plays just before each sentence but the first, by the sentence's number and in order. */
export function findLeadIns(
  sentences: readonly Span[],
  interludes: readonly Interlude[],
): Map<number, Interlude> {
  const starts = sentences.map(({ start }) => start);
  const parts = new Map<number, Interlude[]>();
  for (const interlude of interludes) {
    const next = firstAtLeast(starts, interlude.start);
    if (next === 0) continue;
    const current = sentences[next - 1]!;
    // One that plays within a sentence belongs to the nearer of its ends.
    const [behind, ahead] = [interlude.start - current.start, current.end - interlude.end];
    const index = behind < ahead ? next - 1 : next;
    if (index === 0 || index === sentences.length || Math.min(behind, ahead) > REACH) continue;
    parts.set(index, [...(parts.get(index) ?? []), interlude]);
  }
  return new Map([...parts].map(([index, own]) => [index, mainSound(own)]));
}

export function standsOut({ level }: Interlude): boolean {
  return level > QUIETEST_JINGLE;
}

/** From the start of a sentence's lead-in to its own, where a chapter can start that early. */
export function runUp(sentences: readonly Span[], index: number, { start }: Interlude): Span | undefined {
  const end = sentences[index]!.start;
  const fits = start > sentences[index - 1]!.start && start < end && end - start <= LONGEST_JINGLE;
  return fits ? { start, end } : undefined;
}
