import { type HtmlRules, htmlToText } from '../../files/html.ts';
import type { Reading, TranscriptSource } from '../reader.ts';
import { readProse } from './prose.ts';
import { readTimestamped } from './timestamped.ts';

const OPENING = /^\s*<(?:!doctype html|html|head|meta|body|cite|time|div|article|section|h\d|p)[\s>]/i;
const RULES: HtmlRules = {
  skipped: ['nav', 'h1', 'h2'],
  marks: new Map([
    ['cite', ['\n', '']],
    ['time', [' [', '] ']],
  ]),
};

/** Podcasting 2.0's HTML transcript, with `<cite>`, `<time>` and `<p>`, and other pages by the text that they show. */
export function readHtml({ lines, name }: TranscriptSource): Reading | undefined {
  if (!lines.slice(0, 5).some((line) => OPENING.test(line))) return undefined;
  const source = { name, lines: htmlToText(lines.join(' '), RULES).split('\n') };
  return readTimestamped(source) ?? readProse(source);
}
