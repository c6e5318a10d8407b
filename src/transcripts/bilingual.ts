import type { DraftCue } from './reader.ts';

const NOT_LATIN = /[^\P{L}\p{sc=Latin}]/u;
/** The share of cues that must pair two scripts. */
const MOST = 0.7;

/** The index of the first line whose script differs from the top line's, or -1. */
function secondScriptAt(lines: string[]): number {
  const top = NOT_LATIN.test(lines[0]!);
  return lines.findIndex((line) => NOT_LATIN.test(line) !== top);
}

/**
 * Keeps the upper lines of captions that show a translation, in another script, under what is said. Gives
 * `undefined` for ordinary captions.
 */
export function withoutTranslation(cues: DraftCue[]): DraftCue[] | undefined {
  const paired = cues.filter(({ text }) => text.includes('\n') && secondScriptAt(text.split('\n')) > 0);
  if (paired.length < Math.max(2, cues.length * MOST)) return undefined;
  return cues.map((cue) => {
    const lines = cue.text.split('\n');
    const cut = secondScriptAt(lines);
    return cut < 0 ? cue : { ...cue, text: lines.slice(0, cut).join('\n'), words: undefined };
  });
}
