import { decodeHTMLStrict } from 'entities/decode';
import type { Reading, Source } from '../reader.ts';
import { readProse } from './prose.ts';
import { readTimestamped } from './timestamped.ts';

const OPENING = /^\s*<(?:!doctype html|html|head|meta|body|cite|time|div|article|section|h\d|p)[\s>]/i;
/** A tag, or a comment or element that shows nothing. One that is never closed runs to the end. */
const MARKUP =
  /<!--[\s\S]*?(?:-->|$)|<(script|style|title|nav|h[12])\b[\s\S]*?(?:<\/\1>|$)|<[/!]?([a-z]\w{0,20})\b[^<>]{0,2000}>/gi;
const BLOCK = /^(?:p|div|br|li|tr|dt|h\d|section|article|blockquote)$/i;

/** Podcasting 2.0's HTML transcript, with `<cite>`, `<time>` and `<p>`, and other pages by the text that they show. */
export function readHtml({ lines, name }: Source): Reading | undefined {
  if (!lines.slice(0, 5).some((line) => OPENING.test(line))) return undefined;
  const shown = lines.join(' ').replace(MARKUP, (tag, _hidden, element = '') => {
    if (/^<cite/i.test(tag)) return '\n';
    if (/^time$/i.test(element)) return tag[1] === '/' ? '] ' : ' [';
    return BLOCK.test(element) ? '\n' : /^(?:td|dd)$/i.test(element) ? ' ' : '';
  });
  const source = { name, lines: decodeHTMLStrict(shown).split('\n') };
  return readTimestamped(source) ?? readProse(source);
}
