import { Parser } from 'htmlparser2';
import { type Line, webAddress, withoutAddress } from './line.ts';
import { markEntries } from './markdown.ts';

const BLOCK = /^(?:br|p|div|li|dt|dd|h[1-6]|ul|ol|table|tr|section|article|blockquote)$/;
const UNSEEN = /^(?:script|style|title|nav|footer)$/;

/** A feed's notes may open with bare text. Markdown may hold some tags, but has lists of its own. */
export const isHtml = (text: string): boolean =>
  /^\s*</.test(text)
    ? /<(?:li|p|br|div|tr|h[1-6])\b/i.test(text)
    : /<li\b/i.test(text) && !/^(?:[-*]|\d+\.) /m.test(text);

/** The lines of a page, and the cells of its tables' rows. */
export function readHtml(html: string): { lines: Line[]; rows: string[][] } {
  const lines: Line[] = [];
  const rows: string[][] = [];
  let line: Line = { kind: 'plain', depth: 0, text: '' };
  let [lists, unseen, inCell] = [0, 0, false];
  const endLine = (): void => {
    const { text, url } = withoutAddress(line.text);
    // A list item's text may lie in a paragraph inside it.
    if (!text && !url) return;
    lines.push({ ...line, text, url: line.url ?? url, lead: line.lead && withoutAddress(line.lead).text });
    line = { kind: 'plain', depth: 4 * lists, text: '' };
  };
  const parser = new Parser({
    onopentag(tag, { href }) {
      if (BLOCK.test(tag)) endLine();
      if (UNSEEN.test(tag)) unseen++;
      if (tag === 'ul' || tag === 'ol') lists++;
      if (tag === 'li') line = { kind: 'entry', depth: 4 * Math.max(0, lists - 1), text: '' };
      if (/^h\d$/.test(tag)) line = { kind: 'heading', depth: Number(tag[1]), text: '' };
      if (tag === 'a' && !unseen) line.url ??= webAddress(href);
      if (tag === 'tr') rows.push([]);
      if (tag === 'td' || tag === 'th') inCell = rows.at(-1)?.push('') !== undefined;
    },
    ontext(text) {
      if (unseen) return;
      line.text += text;
      if (inCell) rows.at(-1)!.push((rows.at(-1)!.pop() ?? '') + text);
    },
    onclosetag(tag) {
      if (UNSEEN.test(tag)) unseen--;
      if (tag === 'ul' || tag === 'ol') lists--;
      if (tag === 'b' || tag === 'strong') line.lead ??= line.text;
      if (tag === 'td' || tag === 'th') [inCell, line.text] = [false, `${line.text} `];
      if (!BLOCK.test(tag)) return;
      endLine();
      line = { kind: 'plain', depth: 4 * lists, text: '' };
    },
  });
  parser.end(html);
  endLine();
  return { lines: markEntries(lines), rows };
}
