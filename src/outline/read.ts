import { SegueError } from '../core/errors.ts';
import { MAX_OUTLINE_ITEMS, type OutlineItem } from '../core/outline.ts';
import { checkPlainText, withoutColours } from '../core/text.ts';
import { type ReadOptions, readText } from '../files/text.ts';
import { isHtml, readHtml } from './read/html.ts';
import { LONGEST_LINE } from './read/line.ts';
import { markdownLines } from './read/markdown.ts';
import { readNotes } from './read/notes.ts';
import { readRunningOrder, readTable } from './read/running-order.ts';

const MOST_CHARACTERS = 500_000;
/** How JSON, XML, WebVTT and SRT open. */
const OTHER_FORMAT = /^\s*(?:\{\s*"|\[\s*[{"]|<\?xml(?!.*<html)|WEBVTT|\d+\n[\d:,]+ -->)/s;

function itemsIn(text: string): OutlineItem[] {
  if (isHtml(text)) {
    const { lines, rows } = readHtml(text);
    return readTable(rows) ?? readNotes(lines);
  }
  const lines = text.split('\n').map((line) => line.slice(0, LONGEST_LINE));
  return readRunningOrder(text) ?? readNotes(markdownLines(lines.join('\n')));
}

/** Reads a list, show notes in Markdown or HTML, or a running order's table. `name` is what messages call it. */
export function parseOutline(source: string, name = 'the outline'): OutlineItem[] {
  checkPlainText(source, name);
  const tooLarge = (cause: string): SegueError =>
    new SegueError(
      'limit',
      `There are over ${cause} in ${name}; give only the list of this episode's parts.`,
    );
  if (source.length > MOST_CHARACTERS) throw tooLarge(`${MOST_CHARACTERS.toLocaleString('en')} characters`);
  const text = withoutColours(source)
    .normalize()
    .replace(/^\ufeff/, '')
    .replace(/\r\n?|[\u2028\u2029]/g, '\n');
  if (OTHER_FORMAT.test(text)) {
    throw new SegueError(
      'input',
      `There is JSON, XML or a transcript in ${name}, and no list; put each title on a line, or give chapters that have times with --at.`,
    );
  }
  const items = itemsIn(text).filter(({ title }) => /[\p{L}\p{N}]/u.test(title));
  if (items.length === 0)
    throw new SegueError('input', `There is no list of topics in ${name}; put each on a line of its own.`);
  if (items.length > MAX_OUTLINE_ITEMS) throw tooLarge(`${MAX_OUTLINE_ITEMS} items`);
  return items.map(({ title, description, url, duration }) => ({
    title,
    ...(description && { description }),
    ...(url && { url }),
    ...(duration && { duration }),
  }));
}

export async function readOutline(path: string, options: ReadOptions = {}): Promise<OutlineItem[]> {
  return parseOutline(await readText(path, options), path);
}
