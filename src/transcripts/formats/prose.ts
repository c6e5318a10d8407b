import { collapseSpaces } from '../markup.ts';
import type { Reading, TranscriptSource } from '../reader.ts';

/** A Markdown heading or rule, or Otter's footer, which nobody says. */
export const UNSPOKEN = /^(?:#{1,6} |[-=_*]{3,}$|Transcribed by https:\S+$)/;

/** A line without Markdown's emphasis, and without the marks that quote it. */
export function plainLine(line: string): string {
  return collapseSpaces(line)
    .replace(/^> /, '')
    .replace(/(?<!\\)\*\*|^__|(?<=[:\])])__|__(?=:)/g, '')
    .replace(/\\([\\`*_[\]<>#&~|.)+!-])/g, '$1')
    .trim();
}

/** Text without times. It takes any source, so it comes last. */
export function readProse({ lines }: TranscriptSource): Reading {
  const spoken = lines.filter((line) => !UNSPOKEN.test(line.trim())).map(plainLine);
  return { cues: spoken.filter(Boolean).map((text) => ({ text })), namesInText: true };
}
