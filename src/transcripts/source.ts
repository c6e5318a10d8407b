import parseJson5 from 'json5/lib/parse.js';
import { messageOf, SegueError } from '../core/errors.ts';
import { checkNesting } from '../core/json.ts';
import { checkPartCount, checkPlainText, checkTextSize, withoutColours } from '../core/text.ts';
import { chaptersNotTranscript, hasChapterMarks } from './chapter-lists.ts';
import { splitLines } from './limits.ts';
import type { TranscriptSource } from './reader.ts';

/** The start of JSON, at the top or under a title, a comment or a Markdown fence. */
const JSON_OPENING =
  /^(?:.{0,200}\r?\n){0,4}?\s{0,20}(?=\{\s*(?:\}|["'][^"'\n]{0,200}["']\s*:)|\[\s*(?:\{|\]\s*$|\[\s*(?:"|\d[\d.]*\s*,)))/;

/** Files that would pass for text without times, by how they open. */
const OTHER_KINDS: [RegExp, string][] = [
  [/^\[Script Info\]/i, 'an ASS subtitle file'],
  [/^<(?:\?xml(?![^>]*>\s*<(?:!doctype )?html)|tt[\s>])/i, 'an XML document'],
];

/** JSON5 is slower, but takes Python's `NaN` and what hands leave behind. Last comes a value on each line. */
const JSON_PARSERS: ((text: string) => unknown)[] = [
  JSON.parse,
  parseJson5,
  (text) => JSON.parse(`[${text.replace(/\}\s*\{/g, (gap) => (gap.includes('\n') ? '},{' : gap))}]`),
];

function parseJson(text: string, name: string): unknown {
  checkNesting(text, name);
  checkPartCount(text, name, { pattern: /[{[]/g, millions: 4, parts: 'objects and lists' });
  const errors: unknown[] = [];
  for (const parse of JSON_PARSERS) {
    try {
      return parse(text);
    } catch (error) {
      errors.push(error);
    }
  }
  const cause = messageOf(errors[0]).replace(/\s+/g, ' ');
  throw new SegueError('input', `${name} is damaged JSON (${cause}); export it again.`, { cause: errors[0] });
}

/** Prepares text for the readers, and refuses what can't be a transcript. */
export function toSource(content: string, name: string): TranscriptSource {
  checkTextSize(content.length, name);
  // A Mac may save an accent apart from its letter, which would make two words of one.
  const text = withoutColours(content).normalize().trim();
  if (!text) throw new SegueError('input', `${name} is empty; give a transcript that has text in it.`);
  const head = text.slice(0, 2000);
  checkPlainText(head, name);
  const title = JSON_OPENING.exec(head)?.[0];
  if (title !== undefined && !title.includes('-->')) {
    return { name, lines: [], json: parseJson(text.slice(title.length).replace(/```$/, ''), name) };
  }
  if (/^[[{]/.test(head)) checkNesting(head, name);
  if (hasChapterMarks(head)) throw chaptersNotTranscript(name);
  if (/^(?:<[?!][^>]*>\s*)*<rss[\s>]/.test(head))
    throw new SegueError('input', `${name} is a podcast's feed; give it to \`segue feed\`.`);
  const kind = OTHER_KINDS.find(([opening]) => opening.test(head))?.[1];
  if (kind) throw new SegueError('input', `${name} is ${kind}; save it as plain text, WebVTT or SRT.`);
  if ((head.match(/[^\P{Cc}\s]/gu)?.length ?? 0) > head.length / 25) {
    throw new SegueError('input', `${name} is not text; give an audio file, or a transcript saved as UTF-8.`);
  }
  return { name, lines: splitLines(text, name) };
}
