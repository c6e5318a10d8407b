interface Titled {
  title: string;
  /** How to read it. */
  caption?: string;
}

export interface Table extends Titled {
  kind: 'table';
  columns: string[];
  /** A row that is shorter than the others stretches its last cell, as for "not run" and the reason. */
  rows: string[][];
}

/** Bars from zero, to either side. */
export interface Bars extends Titled {
  kind: 'bars';
  /** The axis goes at least this far, so that small values look small. */
  reach?: number;
  bars: { label: string; value: number }[];
}

/** One small chart for each item, with a line for each of its runs. */
export interface Curves extends Titled {
  kind: 'curves';
  charts: { label: string; lines: number[][] }[];
}

/** A figure that draws itself. It must load nothing from outside, and is left out of the JSON. */
export interface Figure extends Titled {
  kind: 'html';
  html: string;
}

export type Section = Table | Bars | Curves | Figure;

/** What a study found. */
export interface Report {
  title: string;
  /** Paragraphs on the data and the settings. */
  notes: string[];
  sections: Section[];
  /** The unrounded scores behind the sections. */
  results: unknown;
}

export const SIGNIFICANCE = 0.05;

/** What follows a figure that differs significantly from the baseline's, in the direction of `difference`. */
export function significanceMark(pValue: number, difference: number): string {
  return pValue < SIGNIFICANCE ? (difference > 0 ? ' ▲' : ' ▼') : '';
}

export function percent(share?: number): string {
  return share === undefined ? '' : (100 * share).toFixed(1);
}

export function reportJson(report: Report): string {
  const sections = report.sections.filter(({ kind }) => kind !== 'html');
  return `${JSON.stringify({ version: 1, ...report, sections }, null, 2)}\n`;
}

function markdownTable(title: string, columns: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${columns.map((_, index) => (cells[index] ?? '').replaceAll('|', '\\|')).join(' | ')} |`;
  return [`### ${title}\n`, ...[columns, columns.map(() => '---'), ...rows].map(line)].join('\n');
}

/** The notes, tables and bars' values. */
export function reportMarkdown({ title, notes, sections }: Report): string {
  const tables = sections.flatMap((section) => {
    if (section.kind === 'table') return markdownTable(section.title, section.columns, section.rows);
    if (section.kind !== 'bars') return [];
    const rows = section.bars.map(({ label, value }) => [label, value.toFixed(3)]);
    return markdownTable(section.title, ['', 'Value'], rows);
  });
  return `${[`## ${title}`, ...notes, ...tables].join('\n\n')}\n`;
}
