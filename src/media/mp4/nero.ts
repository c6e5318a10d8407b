import type { Chapter } from '../../core/chapter.ts';
import { bigEndian, readBigEndian, truncateUtf8 } from '../bytes.ts';
import { type Box, box } from './boxes.ts';

const TICKS_PER_SECOND = 10_000_000;
const MAX_CHAPTERS = 255;
/** The length byte reaches 255, but AntennaPod reads it as signed. */
const MAX_TITLE_BYTES = 127;

export function readNeroChapters({ body }: Box): Chapter[] {
  const chapters: Chapter[] = [];
  let offset = body.readUInt8(0) === 1 ? 8 : 4;
  for (let left = body.readUInt8(offset++); left > 0; left--) {
    const end = offset + 9 + body.readUInt8(offset + 8);
    chapters.push({
      start: readBigEndian(body, offset, 8) / TICKS_PER_SECOND,
      title: body.toString('utf8', offset + 9, end),
    });
    offset = end;
  }
  return chapters;
}

/** Nero's `chpl` list. There is none for more chapters than it holds, since a short list would hide the track. */
export function neroBox(chapters: Chapter[]): Box | undefined {
  if (chapters.length === 0 || chapters.length > MAX_CHAPTERS) return undefined;
  const entries = chapters.flatMap(({ start, title }) => {
    const text = Buffer.from(truncateUtf8(title, MAX_TITLE_BYTES));
    return [bigEndian(8, [Math.round(start * TICKS_PER_SECOND)]), Buffer.of(text.length), text];
  });
  return box('chpl', Buffer.of(1, 0, 0, 0, 0, 0, 0, 0, chapters.length), ...entries);
}
