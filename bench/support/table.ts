/** A row of a table, by column heading. */
export type Row = Record<string, string | number | undefined>;

/** Numbers keep three significant digits, and all of their whole part. */
function cell(value: Row[string]): string {
  if (typeof value !== 'number') return (value ?? '').replaceAll('|', '\\|');
  return Number.isInteger(value) || Math.abs(value) >= 100 ? value.toFixed(0) : value.toPrecision(3);
}

/** Prints rows as a Markdown table under a heading. */
export function printTable(title: string, rows: Row[]): void {
  const headings = [...new Set(rows.flatMap(Object.keys))];
  const rule = headings.map((name) => (rows.some((row) => typeof row[name] === 'number') ? '---:' : '---'));
  const lines = [headings, rule, ...rows.map((row) => headings.map((name) => cell(row[name])))];
  console.log(`### ${title}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n`);
}
