import type { Chapter } from '../../core/chapter.ts';
import { visible } from '../../core/chapter-list.ts';
import { latin1, littleEndian } from '../bytes.ts';
import type { Embedded, EmbeddedChapter, ForeignField } from '../container.ts';
import { decodeOwnFields, encodeOwnFields } from '../own-fields.ts';
import { parseChapterComments, toChapterComments } from './chapter-comments.ts';

const MARK_KEY = 'SEGUE_GENERATED=';
/** A chapter's number, and which of its fields the comment holds. */
const CHAPTER_KEY = /^\s*CHAPTER(\d+)([^=]*?)\s*=/i;
const STANDARD_FIELD = /^(NAME|URL)?$/i;
const OWN_FIELD = 'SEGUE';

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

function readChapter(number: number, fields: ForeignField[], name: string): EmbeddedChapter[] {
  const standard = fields.filter(({ id }) => STANDARD_FIELD.test(id));
  const own = fields.find(({ id }) => id.toUpperCase() === OWN_FIELD);
  const foreign = fields.filter((field) => field !== own && !standard.includes(field));
  const texts = standard.map(({ id, body }) => `CHAPTER${number}${id}=${body}`);
  return parseChapterComments(texts, name).map((chapter) => ({
    ...chapter,
    ...decodeOwnFields(own?.body),
    foreign,
  }));
}

export function readComments({ comments }: CommentBlock, name: string): Embedded {
  const entries = new Map<number, ForeignField[]>();
  let mark: string | undefined;
  for (const comment of comments) {
    const opening = comment.toString('latin1', 0, 256);
    if (opening.toUpperCase().startsWith(MARK_KEY)) mark ??= opening.slice(MARK_KEY.length);
    const [key, number, id = ''] = CHAPTER_KEY.exec(opening) ?? [];
    if (!key) continue;
    const field = { id, body: comment.subarray(key.length) };
    if (!entries.get(Number(number))?.push(field)) entries.set(Number(number), [field]);
  }
  return { chapters: [...entries].flatMap(([number, fields]) => readChapter(number, fields, name)), mark };
}

export function fitComments(chapters: Chapter[]): Chapter[] {
  return visible({ chapters }).map(({ start, title, url, kind, summary }) => ({
    start,
    title,
    url,
    kind,
    summary,
  }));
}

/** A chapter's comments beyond the standard ones. */
function furtherComments(chapter: EmbeddedChapter, index: number): Buffer[] {
  const own = encodeOwnFields(chapter);
  return [...(chapter.foreign ?? []), ...(own ? [{ id: OWN_FIELD, body: own }] : [])].map(({ id, body }) =>
    Buffer.concat([latin1(`CHAPTER${String(index + 1).padStart(3, '0')}${id}=`), body]),
  );
}

/** The block with these chapters in place of its own. */
export function encodeComments(
  { vendor, comments, rest }: CommentBlock,
  { chapters, mark }: Embedded,
): Buffer {
  const kept = comments.filter((comment) => {
    const key = comment.toString('latin1', 0, 256).toUpperCase();
    return !CHAPTER_KEY.test(key) && !key.startsWith(MARK_KEY);
  });
  const added = [...toChapterComments(chapters), ...(mark ? [MARK_KEY + mark] : [])];
  const all = [
    ...kept,
    ...added.map((comment) => Buffer.from(comment)),
    ...chapters.flatMap(furtherComments),
  ];
  const field = (bytes: Buffer): Buffer[] => [littleEndian([bytes.length]), bytes];
  return Buffer.concat([...field(vendor), littleEndian([all.length]), ...all.flatMap(field), rest]);
}
