// The ways in which research data marks boundaries, with no titles.
import { SegueError } from '../core/errors.ts';
import { parseClock } from '../core/time.ts';
import { type Segments, segmentsFromStarts } from './segments.ts';

/** Which sentence of a segment has the 1 in a list of 0s and 1s. Published data has both. */
export type Marks = 'starts' | 'ends';

/** Start times in seconds, or the segments' lengths in sentences. */
export type BareLabels = { starts: number[] } | { segments: Segments };

const CHOI_SEPARATOR = /^={8,}$/;

/** Choi's format: a sentence a line, and a line of `=` around each segment. */
function choiSegments(lines: readonly string[]): number[] {
  const lengths: number[] = [];
  for (const line of lines) {
    if (CHOI_SEPARATOR.test(line)) lengths.push(0);
    else lengths[lengths.length - 1]!++;
  }
  return lengths.filter((length) => length > 0);
}

/** A JSON array, a row or a column. */
function valuesIn(lines: readonly string[]): string[] {
  const array = /^\[(.*)\]$/.exec(lines.join(' '))?.[1];
  if (array === undefined && lines.length > 1) return lines.map((line) => line.replace(/[,;]+$/, ''));
  const row = array ?? lines[0] ?? '';
  return /^[01]{4,}$/.test(row) ? [...row] : row.split(/[\s,;]+/).filter(Boolean);
}

/** Plain, as a clock, or as NumPy saves it. */
function numberOf(value: string): number | undefined {
  // `12,5` may as well be two columns.
  if (value.includes(',')) return undefined;
  return /^\d\.\d+e[+-]\d+$/i.test(value) ? Number(value) : parseClock(value);
}

function markedSegments(marked: readonly number[], name: string, marks?: Marks): Segments {
  if (!marks && !marked[0]) {
    const cause = `${name} opens with 0, so its 1s may mark the sentences that start segments or those that end them`;
    throw new SegueError('input', `${cause}; add --marks starts or --marks ends.`);
  }
  const starts = marked.flatMap((mark, index) => (mark ? index + Number(marks === 'ends') : []));
  return segmentsFromStarts(starts, marked.length);
}

/** Nothing if `text` is none of these: a list of starts, a 0 or 1 for each sentence, or Choi's format. */
export function parseBareLabels(text: string, name: string, marks?: Marks): BareLabels | undefined {
  const lines = text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);
  if ([lines[0], lines.at(-1)].every((line = '') => CHOI_SEPARATOR.test(line)))
    return { segments: choiSegments(lines) };
  const numbers = valuesIn(lines).map(numberOf);
  if (numbers.length === 0 || !numbers.every((value) => value !== undefined)) return undefined;
  if (numbers.length > 1 && numbers.every((value) => value === 0 || value === 1))
    return { segments: markedSegments(numbers, name, marks) };
  const fall = numbers.findIndex((start, index) => start <= (numbers[index - 1] ?? -1));
  if (fall >= 0) {
    const cause = `${name} has ${numbers[fall]} after ${numbers[fall - 1]}`;
    throw new SegueError('input', `${cause}; list the starts in seconds, in order.`);
  }
  return { starts: numbers };
}
