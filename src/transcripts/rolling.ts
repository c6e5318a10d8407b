import { splitAtSpaces } from './markup.ts';
import { type DraftCue, withoutFirstWords } from './reader.ts';

/** Cues that are enough to tell whether a file rolls. */
const SAMPLE = 300;
/** The most lines or words that a caption repeats. */
const LONGEST_REPEAT = 40;
/** Seconds. A cue this short only holds the old line on screen. */
const FLEETING = 0.1;

/** Captions roll by lines. Where a converter has joined the lines, only the words show it. */
const GRAINS = [
  { split: (text: string) => text.split('\n'), joint: '\n', shortestRepeat: 1, fewestRolls: 1 },
  { split: splitAtSpaces, joint: ' ', shortestRepeat: 2, fewestRolls: 3 },
];

/** How many parts, at most `most`, both end `previous` and open `next`. */
function overlap(previous: string[], next: string[], most: number): number {
  for (let count = Math.min(previous.length, most, LONGEST_REPEAT); count > 0; count--) {
    const offset = previous.length - count;
    if (next.slice(0, count).every((part, index) => part === previous[offset + index])) return count;
  }
  return 0;
}

function rolls(cues: DraftCue[], grain: (typeof GRAINS)[number]): boolean {
  const sample = cues.slice(0, SAMPLE);
  const parts = sample.map(({ text }) => grain.split(text));
  const repeats = parts.flatMap((next, index) =>
    index > 0 && next.length > grain.shortestRepeat && sample[index]!.text !== sample[index - 1]!.text
      ? overlap(parts[index - 1]!, next, next.length)
      : [],
  );
  const count = repeats.filter((length) => length >= grain.shortestRepeat).length;
  return count >= grain.fewestRolls && count * 2 > repeats.length;
}

/**
 * Takes the repeats out of rolling captions, where each cue shows the end of the one before it. Files that
 * don't roll are left alone, and only neighbours are compared, so words that were said twice stay.
 */
export function unroll(cues: DraftCue[]): DraftCue[] {
  const grain = GRAINS.find((candidate) => rolls(cues, candidate));
  if (!grain) return cues;
  let previous: string[] = [];
  return cues.map((cue) => {
    const parts = grain.split(cue.text);
    const fleeting = (cue.end ?? Infinity) - (cue.start ?? 0) <= FLEETING;
    const repeated = overlap(previous, parts, fleeting ? parts.length : parts.length - 1);
    previous = parts;
    return withoutFirstWords(cue, parts.slice(0, repeated).join(grain.joint).length);
  });
}
