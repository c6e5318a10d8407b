// Markdown, and lists as people type them or paste them from a word processor.
import { decodeHTMLStrict } from 'entities/decode';
import { type Line, webAddress, withoutAddress } from './line.ts';

const HEADING = /^(#{1,6})\s+(.*?)(?:\s#+)?$/;
const RULE = /^(?:[-=_*~–—] ?){3,}$/;
const BULLET = /^(?:[-*+o§>]\s+|[•◦▪▫■□●○‣⁃·・–—→➤►▶✓✔☐\uf000-\uf8ff]\ufe0f?\s*|-(?=\p{L}))(?:\[[ x]\]\s+)?/u;
const NUMBER = /^(?:\(?\d{1,3}(?:[.):]\s+|[.)、．](?=\p{L})|\s[-–—]\s|\t+)|\d{1,3}\ufe0f?\u20e3\s*)/u;
const SUB_NUMBER = /^(?:\(?(?:[a-z]|[ivx]{2,4})[.)]|\d{1,2}\.\d{1,2}\.?(?=\s+\p{Lu}))\s+/u;
const ROMAN = /^[IVX]{1,5}[.)]\s+/;
const LETTER = /^[A-Z][.)]\s+/;
const STRUCK_OUT = /^~~[^~]+~~$/;
const TIMESTAMP = /^[[(]?\d{1,2}(?::\d\d){1,2}(?: ?[-–—] ?\d{1,2}(?::\d\d){1,2})?[\])]?(?:\s+[-–—|:])?\s+/;
const LINK = /(!?)\[([^[\]]*)\]\(<?((?:[^\s()<>]|\([^\s()]*\))*)>?(?:\s+"[^"]*")?\)/g;
const INLINE_TAG = /(?<![`\\])<\/?(?:b|i|u|em|strong|span|br)\b[^<>]*>/gi;
/** What a sheet of one column puts around a cell that has a comma. */
const SPREADSHEET_QUOTES = /^"([^",]*,[^"]*)"$/;
const EMPHASIS = /(?<![\p{L}\p{N}\\])(\*{1,3}|_{1,3}|`)(?=\S)(.+?)(?<=\S)\1(?![\p{L}\p{N}])/gu;

export function withoutMarkup(source: string): Pick<Line, 'text' | 'lead' | 'url'> {
  let url: string | undefined;
  const unlinked = source.replace(LINK, (_, isPicture: string, label: string, target: string) => {
    if (isPicture) return '';
    url ??= webAddress(target);
    return label;
  });
  const plain = decodeHTMLStrict(
    unlinked
      .replace(INLINE_TAG, '')
      .replace(EMPHASIS, '$2')
      .replace(/\\(\p{P})/gu, '$1'),
  );
  const line = withoutAddress(plain.replace(SPREADSHEET_QUOTES, '$1'));
  return { text: line.text, url: url ?? line.url, lead: /^(\*\*|__)(.+?)\1/.exec(unlinked)?.[2] };
}

/** Takes the marks off lines that have no other structure than those marks and their indentation. */
export function markEntries(lines: Line[]): Line[] {
  const filled = lines.filter(({ text }) => text);
  // A title may open like a time, as "3:16 and its meaning" does.
  const isTimed = filled.filter(({ text }) => TIMESTAMP.test(text.replace(BULLET, ''))).length > 1;
  // Or with an initial, so capitals are marks only where they count up.
  const counts = (...marks: RegExp[]): boolean =>
    marks.every((mark) => filled.some(({ text }) => mark.test(text)));
  const numbers = counts(/^I[.)]\s/, /^II[.)]\s/) ? [NUMBER, ROMAN] : [NUMBER];
  const subNumbers = counts(/^A[.)]\s/, /^B[.)]\s/) ? [SUB_NUMBER, LETTER] : [SUB_NUMBER];
  let numberedDepth: number | undefined;
  return lines.map((line) => {
    const [number, subNumber, bullet] = [numbers, subNumbers, [BULLET]].map((marks) =>
      marks.map((mark) => mark.exec(line.text)?.[0]).find(Boolean),
    );
    const unmarked = line.text.slice((number ?? subNumber ?? bullet ?? '').length);
    const text = isTimed ? unmarked.replace(TIMESTAMP, '') : unmarked;
    if (line.kind === 'heading' || text === line.text) {
      if (line.depth === 0 || line.kind === 'heading') numberedDepth = undefined;
      return { ...line, text };
    }
    if (number) numberedDepth ??= line.depth;
    // Under a numbered line, other marks are sub-points even where the indentation was lost.
    const isUnder = !number && numberedDepth === line.depth;
    return { ...line, kind: 'entry', depth: line.depth + (isUnder ? 2 : 0), text };
  });
}

export function markdownLines(source: string): Line[] {
  const body = source.replace(/^---\n(?:\w[\w-]*:.*\n(?:[ -] .*\n)*)+---\n/, '').replace(/<!--[^>]*-->/g, '');
  const raw = body.split('\n');
  const lines = raw.flatMap((line, index): Line | [] => {
    const text = line.trim();
    if (!text || RULE.test(text)) return [];
    const [, hashes, title] = HEADING.exec(text) ?? [];
    if (hashes) return { kind: 'heading', depth: hashes.length, text: title! };
    if (/^={3,}$/.test(raw[index + 1]?.trim() ?? '')) return { kind: 'heading', depth: 1, text };
    const indent = line.slice(0, line.indexOf(text)).replaceAll('\t', '    ').length;
    // One stray space is no indentation.
    return { kind: 'plain', depth: indent > 1 ? indent : 0, text };
  });
  return markEntries(lines)
    .filter(({ text }) => !STRUCK_OUT.test(text))
    .map((line) => ({ ...line, ...withoutMarkup(line.text) }));
}
