import { SegueError } from '../core/errors.ts';
import { sum } from '../core/statistics.ts';
import type { DraftCue } from './reader.ts';

/** The most speech that a transcript may hold, and the latest time in it. */
const MAX_HOURS = 100;
const MAX_CHARACTERS = MAX_HOURS * 54_000;
const MAX_LINES = 2_000_000;

function tooLong(name: string, advice = 'split it'): SegueError {
  return new SegueError(
    'limit',
    `${name} runs past ${MAX_HOURS} hours, the limit for a transcript; ${advice}.`,
  );
}

/** Splits text into lines, unless it plainly holds too much. Only markup and cue times can outweigh the words. */
export function splitLines(text: string, name: string): string[] {
  if (text.length > 2 * MAX_CHARACTERS && !/-->|<\//.test(text)) throw tooLong(name);
  const lines = text.split(/\r{0,2}\n|[\r\u2028\u2029]/, MAX_LINES + 1);
  if (lines.length <= MAX_LINES) return lines;
  throw new SegueError('limit', `${name} has over two million lines, the limit for a transcript; split it.`);
}

export function checkLength(cues: DraftCue[], name: string): void {
  if (sum(cues.map(({ text }) => text.length + 1)) > MAX_CHARACTERS) throw tooLong(name);
  const tooLate = ({ start = 0, end = 0 }: DraftCue): boolean => Math.max(start, end) > MAX_HOURS * 3600;
  if (cues.some((cue) => tooLate(cue) || cue.words?.some(tooLate))) {
    throw tooLong(name, 'check that its times count from the start of the episode');
  }
}
