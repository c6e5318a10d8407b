import type { Chapter } from '../../core/chapter.ts';
import { visible } from '../../core/chapter-list.ts';
import type { Embedded } from '../container.ts';
import { isChapterComment, parseChapterComments, toChapterComments } from './chapter-comments.ts';

const MARK_KEY = 'SEGUE_GENERATED=';

/** The tags of an Ogg or FLAC file. They stay bytes, so that even a malformed one is written back as it was. */
export interface CommentBlock {
  vendor: Buffer;
  comments: Buffer[];
  /** Vorbis's framing bit, or whatever an Opus encoder keeps there. */
  rest: Buffer;
}

export function parseComments(bytes: Buffer): CommentBlock {
  let offset = 0;
  const takeNumber = (): number => {
    offset += 4;
    return bytes.readUInt32LE(offset - 4);
  };
  const takeField = (): Buffer => {
    const length = takeNumber();
    offset += length;
    if (offset > bytes.length) throw new RangeError('A comment runs past its block.');
    return bytes.subarray(offset - length, offset);
  };
  const vendor = takeField();
  const comments = [];
  for (let left = takeNumber(); left > 0; left--) comments.push(takeField());
  return { vendor, comments, rest: bytes.subarray(offset) };
}

export function readComments({ comments }: CommentBlock, name: string): Embedded {
  const texts = comments.map(String);
  const mark = texts.find((text) => text.toUpperCase().startsWith(MARK_KEY))?.slice(MARK_KEY.length);
  return { chapters: parseChapterComments(texts, name), mark };
}

export function fitComments(chapters: Chapter[]): Chapter[] {
  return visible({ chapters }).map(({ start, title, url }) => ({ start, title, url }));
}

function littleEndian(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(value);
  return bytes;
}

/** The block with these chapters in place of its own. */
export function encodeComments(
  { vendor, comments, rest }: CommentBlock,
  { chapters, mark }: Embedded,
): Buffer {
  const kept = comments.filter((comment) => {
    const key = comment.toString('latin1', 0, 64).toUpperCase();
    return !isChapterComment(key) && !key.startsWith(MARK_KEY);
  });
  const added = [...toChapterComments(chapters), ...(mark ? [MARK_KEY + mark] : [])];
  const all = [...kept, ...added.map((comment) => Buffer.from(comment))];
  const field = (bytes: Buffer): Buffer[] => [littleEndian(bytes.length), bytes];
  return Buffer.concat([...field(vendor), littleEndian(all.length), ...all.flatMap(field), rest]);
}
