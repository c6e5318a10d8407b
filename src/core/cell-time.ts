import { parseClock } from './time.ts';

/** Reads a clock time, or a number as a spreadsheet shows it, such as `1,341.25`, `1.341,25` or `1.34E+03`. */
export function parseCellTime(cell: string): number | undefined {
  const text = cell.normalize('NFKC');
  if (/^\d+([.,]\d+)?e[+-]?\d+$/i.test(text)) return Number(text.replace(',', '.'));
  const grouped = /^\d{1,3}(?:([ '])\d{3}(?:[.,]\d+)?|(,)\d{3}\.\d+|(\.)\d{3},\d+)$/.exec(text);
  return parseClock(grouped ? text.replace(grouped[1] ?? grouped[2] ?? grouped[3]!, '') : text);
}
