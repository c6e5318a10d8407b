import { escapeUTF8 as text } from 'entities';
import type { Bars, Curves, Report, Section, Table } from './report.ts';

const STYLE = `
:root { color-scheme: light dark; --ink: #1c1f26; --faint: #646b7a; --rule: #dfe2e8; --accent: #2f62d6; }
@media (prefers-color-scheme: dark) { :root { --ink: #e6e8ee; --faint: #9aa1b0; --rule: #363a44; --accent: #7da2ff; } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); max-width: 60rem; margin: 2.5rem auto; padding: 0 1rem; }
h1 { font-size: 1.6rem; line-height: 1.25; } h2 { font-size: 1.1rem; margin: 2.5rem 0 0.25rem; }
section { overflow-x: auto; } section > p { color: var(--faint); margin-top: 0; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: 0.3rem 0.6rem; border-bottom: 1px solid var(--rule); text-align: right; }
tr > :first-child, td[colspan] { text-align: left; } td[colspan] { color: var(--faint); }
svg text { font-size: 12px; fill: var(--faint); } .bars { max-width: 40rem; } .bars rect { fill: var(--accent); }
.axis { fill: none; stroke: var(--rule); } .line { fill: none; stroke: var(--accent); stroke-width: 1.5; opacity: 0.7; }
.curves { display: grid; grid-template-columns: repeat(auto-fill, minmax(13rem, 1fr)); gap: 1rem; }
figure { margin: 0; } figcaption { font-size: 0.85rem; }`;

const BAR = { left: 220, width: 350, step: 24 };
const PLOT = { left: 46, top: 8, width: 164, height: 84 };

function table({ columns, rows }: Table): string {
  const line = (cells: string[]): string => {
    const spare = columns.length - cells.length;
    const span = (index: number): string =>
      spare > 0 && index === cells.length - 1 ? ` colspan="${spare + 1}"` : '';
    return `<tr>${cells.map((cell, index) => `<td${span(index)}>${text(cell)}</td>`).join('')}</tr>`;
  };
  const head = columns.map((column) => `<th>${text(column)}</th>`).join('');
  return `<table><tr>${head}</tr>\n${rows.map(line).join('\n')}</table>`;
}

function barChart({ bars, reach = 0 }: Bars): string {
  const values = bars.map(({ value }) => value);
  const [low, high] = [Math.min(0, ...values), Math.max(reach, ...values)];
  const x = (value: number): number => BAR.left + (BAR.width * (value - low)) / (high - low || 1);
  const shapes = bars.map(({ label, value }, index) => {
    const [y, from, to] = [index * BAR.step, x(Math.min(0, value)), x(Math.max(0, value))];
    return `<text x="${BAR.left - 10}" y="${y + 16}" text-anchor="end">${text(label)}</text>
<rect x="${from}" y="${y + 4}" width="${to - from}" height="16" rx="2"/>
<text x="${to + 6}" y="${y + 16}">${value.toFixed(2)}</text>`;
  });
  const height = bars.length * BAR.step;
  return `<svg class="bars" viewBox="0 0 640 ${height}"><path class="axis" d="M${x(0)} 0v${height}"/>${shapes.join('')}</svg>`;
}

function lineChart({ label, lines }: Curves['charts'][number]): string {
  const [low, high] = [Math.min(...lines.flat()), Math.max(...lines.flat())];
  const longest = Math.max(...lines.map(({ length }) => length));
  const { left, top, width, height } = PLOT;
  const point = (value: number, index: number): string =>
    [left + (width * index) / (longest - 1 || 1), top + (height * (high - value)) / (high - low || 1)]
      .map((place) => place.toFixed(1))
      .join();
  const tick = (x: number, y: number, value: string): string =>
    `<text x="${x}" y="${y}" text-anchor="end">${value}</text>`;
  return `<figure><figcaption>${text(label)}</figcaption><svg viewBox="0 0 216 110">
<path class="axis" d="M${left} ${top}v${height}h${width}"/>
${tick(left - 4, top + 4, high.toPrecision(2))}${tick(left - 4, top + height, low.toPrecision(2))}
${tick(left + width, top + height + 14, String(longest))}
${lines.map((line) => `<polyline class="line" points="${line.map(point).join(' ')}"/>`).join('')}</svg></figure>`;
}

function body(section: Section): string {
  if (section.kind === 'table') return table(section);
  if (section.kind === 'bars') return barChart(section);
  if (section.kind === 'html') return section.html;
  return `<div class="curves">${section.charts.map(lineChart).join('')}</div>`;
}

/** One page that needs no other file and no network. */
export function reportHtml({ title, notes, sections }: Report): string {
  const paragraph = (note?: string): string => (note ? `<p>${text(note)}</p>` : '');
  const parts = sections.map(
    (section) =>
      `<section><h2>${text(section.title)}</h2>${paragraph(section.caption)}${body(section)}</section>`,
  );
  return `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${text(title)}</title><style>${STYLE}</style>
<h1>${text(title)}</h1>
${[...notes.map(paragraph), ...parts].join('\n')}
</html>
`;
}
