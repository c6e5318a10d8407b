import { messageOf, SegueError } from '../core/errors.ts';
import { checkTextSize } from '../files/text.ts';
import type { Source } from './reader.ts';

const MAX_LINES = 2_000_000;
const OPENS_JSON = /^(?:\{\s*["'}]|\[\s*(?:[{"\]]|\[\s*(?:"|\d[\d.]*\s*,)))/;

/** Files that would pass for text without times, by how they open. */
const OTHER_KINDS: [RegExp, string][] = [
  [/^%PDF-/, 'a PDF document'],
  [/^\{\\rtf/, 'an RTF document'],
  [/^PK\p{Cc}{2}/u, 'a Word document or an archive'],
  [/^\[Script Info\]/i, 'an ASS subtitle file'],
  [/^<(?:\?xml(?![^>]*>\s*<(?:!doctype )?html)|tt[\s>]|rss[\s>])/i, 'an XML document'],
];

/** Chapter files that no transcript reader knows, by a line that only they have. */
const CHAPTER_MARKS =
  /^;FFMETADATA|^CHAPTER\d+=|^ *TRACK \d+ AUDIO|podlove\.org\/simple-chapters|^"?#"?[,;\t]"?Name|^"?Name"?[,;\t]"?Start|^"?start\w*"?[,;\t](?:"?end\w*"?[,;\t])?"?title/im;

export function chaptersNotTranscript(name: string): SegueError {
  return new SegueError(
    'input',
    `${name} is a list of chapters, not a transcript; give the episode's audio or transcript, or use \`segue convert\` to change its format.`,
  );
}

function splitLines(text: string, name: string): string[] {
  const lines = text.split(/\r{0,2}\n|[\r\u2028\u2029]/, MAX_LINES + 1);
  if (lines.length <= MAX_LINES) return lines;
  throw new SegueError('limit', `${name} has over two million lines, the limit for a transcript; split it.`);
}

/** Parses one JSON value, or a list of them with one on each line. */
function parseJson(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    try {
      return splitLines(text, name).flatMap((line) => (line.trim() ? [JSON.parse(line)] : []));
    } catch {
      const cause = messageOf(error).replace(/\s+/g, ' ');
      throw new SegueError('input', `${name} is damaged JSON (${cause}); export it again.`, { cause: error });
    }
  }
}

/** Prepares text for the readers, and refuses what can't be a transcript. */
export function toSource(content: string, name: string): Source {
  checkTextSize(content.length, name);
  const text = content.trim();
  if (!text) throw new SegueError('input', `${name} is empty; give a transcript that has text in it.`);
  if (OPENS_JSON.test(text)) return { name, lines: [], json: parseJson(text, name) };

  const head = text.slice(0, 2000);
  if (CHAPTER_MARKS.test(head) && !head.includes('-->')) throw chaptersNotTranscript(name);
  const kind = OTHER_KINDS.find(([opening]) => opening.test(head))?.[1];
  if (kind) throw new SegueError('input', `${name} is ${kind}; save it as plain text, WebVTT or SRT.`);
  if ((head.match(/[^\P{Cc}\s]/gu)?.length ?? 0) > head.length / 25) {
    throw new SegueError('input', `${name} is not text; give an audio file, or a transcript saved as UTF-8.`);
  }
  return { name, lines: splitLines(text, name) };
}
