import type { Chapter } from '../../core/chapter.ts';
import { asciiUrl, bigEndian, decodeUtf16, hasText, latin1 } from '../bytes.ts';
import type { Embedded, EmbeddedChapter, ForeignField } from '../container.ts';
import { decodeOwnFields, encodeOwnFields } from '../own-fields.ts';
import { DETOUR_OWNER, withFfmpegDetour } from './ffmpeg-detour.ts';
import { contentOf, encodeFrame, parseFrames } from './id3-tag.ts';
import type { Frame, Tag, Version } from './id3-types.ts';

const ENCODING = { latin1: 0, utf16: 1, utf16be: 2, utf8: 3 };
const TOP_LEVEL = 0x02;
const ORDERED = 0x01;
const UNUSED = 0xffffffff;
/** A table of contents counts its entries in one byte. */
export const MAX_TOC_ENTRIES = 255;
/** The media type of a picture frame that holds a URL. */
const LINKED = '-->';
const LINK_CAPTION = 'chapter url';
/** Opens the private frame that holds Segue's own fields. */
const OWNER = 'segue\0';

export function isChapterFrame({ id }: Frame): boolean {
  return id === 'CHAP' || id === 'CTOC';
}

/** Splits off a string that ends at a terminator, or else with the bytes. */
function takeText(bytes: Buffer, encoding = ENCODING.latin1): [text: string, rest: Buffer] {
  const width = encoding === ENCODING.utf16 || encoding === ENCODING.utf16be ? 2 : 1;
  let end = 0;
  while (end < bytes.length && (bytes[end] || bytes[end + width - 1])) end += width;
  const field = bytes.subarray(0, end);
  const text = width === 2 ? decodeUtf16(field) : field.toString(encoding ? 'utf8' : 'latin1');
  return [text, bytes.subarray(end + width)];
}

function readPicture(content: Buffer): [caption: string, image: string] {
  const [mediaType, rest] = takeText(content.subarray(1));
  const [caption, data] = takeText(rest.subarray(1), content[0]);
  return [
    caption,
    mediaType === LINKED ? takeText(data)[0] : `data:${mediaType};base64,${data.toString('base64')}`,
  ];
}

function readLink(content: Buffer): [caption: string, url: string] {
  const [caption, rest] = takeText(content.subarray(1), content[0]);
  return [caption, takeText(rest)[0]];
}

function subFrames(bytes: Buffer, version: Version): ForeignField[] {
  return parseFrames(bytes, version).frames.map((frame) => ({
    id: frame.id,
    body: contentOf(frame, version),
  }));
}

function readChapter(fields: Buffer, version: Version): EmbeddedChapter {
  const end = fields.readUInt32BE(4);
  const chapter: Chapter = { start: fields.readUInt32BE(0) / 1000, title: '' };
  if (end !== UNUSED) chapter.end = end / 1000;
  const foreign: ForeignField[] = [];
  for (const { id, body } of subFrames(fields.subarray(16), version)) {
    const isPrivate = (owner: string): boolean => id === 'PRIV' && hasText(body, owner);
    if (id === 'TIT2') chapter.title = takeText(body.subarray(1), body[0])[0];
    else if ((id === 'APIC' && !chapter.image) || (id === 'WXXX' && !chapter.url)) {
      const [caption, value] = id === 'APIC' ? readPicture(body) : readLink(body);
      chapter[id === 'APIC' ? 'image' : 'url'] = value;
      if (caption && caption !== LINK_CAPTION) foreign.push({ id, body, captions: value });
    } else if (isPrivate(OWNER)) Object.assign(chapter, decodeOwnFields(body.subarray(OWNER.length)));
    else if (!isPrivate(DETOUR_OWNER)) foreign.push({ id, body });
  }
  return { ...chapter, foreign };
}

/** The sub-frames of a table of contents, such as its title. They follow its flags, count and children. */
function tableFields(fields: Buffer, version: Version): ForeignField[] {
  let rest = fields.subarray(2);
  for (let left = fields[1] ?? 0; left > 0; left--) [, rest] = takeText(rest);
  return subFrames(rest, version);
}

/** A chapter that the table of contents leaves out is hidden. The table's own ID is the mark. */
export function readChapterFrames({ version, frames }: Tag): Embedded {
  const elements = (id: string): [string, Buffer][] =>
    frames.filter((frame) => frame.id === id).map((frame) => takeText(contentOf(frame, version)));
  const tables = elements('CTOC');
  // The count is ignored, since ffmpeg lets it wrap past 255.
  const listed = new Set(tables.flatMap(([, fields]) => fields.toString('latin1', 2).split('\0')));
  const entries = elements('CHAP');
  const hasTable = entries.some(([id]) => listed.has(id));
  return {
    chapters: entries.map(([id, fields]) => ({
      ...readChapter(fields, version),
      hidden: hasTable && !listed.has(id),
    })),
    foreign: tables[0] && tableFields(tables[0][1], version),
    mark: tables[0]?.[0],
  };
}

function frame(id: string, ...parts: Buffer[]): Frame {
  return { id, flags: 0, body: Buffer.concat(parts) };
}

export function textFrame(id: string, text: string, version: Version): Frame {
  return version === 4
    ? frame(id, Buffer.of(ENCODING.utf8), Buffer.from(text))
    : frame(id, Buffer.of(ENCODING.utf16), Buffer.from(`\ufeff${text}`, 'utf16le'));
}

function parsePicture(image: string): { mediaType: string; data: Buffer } {
  const inline = /^data:([\w/.+-]*);base64,/.exec(image);
  if (inline) return { mediaType: inline[1]!, data: Buffer.from(image.slice(inline[0].length), 'base64') };
  return { mediaType: LINKED, data: latin1(asciiUrl(image)) };
}

function pictureFrame(image: string): Frame {
  const { mediaType, data } = parsePicture(image);
  return frame('APIC', latin1(`\0${mediaType}\0\0\0`), data);
}

/** A chapter's link and picture as they read back. */
export function asStored({ url, image }: Chapter): Pick<Chapter, 'url' | 'image'> {
  return { url: url && asciiUrl(url), image: image && readPicture(pictureFrame(image).body)[1] };
}

/** The frames of one kind: the chapter's link or picture, with the caption that it had, and then any further ones. */
function withOthers(fresh: Frame, value: string, foreign: ForeignField[]): Frame[] {
  const old = foreign.filter(({ id }) => id === fresh.id);
  const first = old.find(({ captions }) => captions === value) ?? fresh;
  return [first, ...old.filter(({ captions }) => captions === undefined)].map(({ id, body }) =>
    frame(id, body),
  );
}

function chapterFrame(id: string, chapter: EmbeddedChapter, version: Version): Frame {
  const { start, end = start, title, url, image, foreign = [] } = chapter;
  const own = encodeOwnFields(chapter);
  const name = textFrame('TIT2', title, version);
  const links = [
    ...(url ? withOthers(frame('WXXX', latin1(`\0${LINK_CAPTION}\0${url}`)), url, foreign) : []),
    ...(image ? withOthers(pictureFrame(image), image, foreign) : []),
    ...foreign.filter((field) => !/APIC|WXXX/.test(field.id)).map((field) => frame(field.id, field.body)),
    ...(own ? [frame('PRIV', latin1(OWNER), own)] : []),
  ];
  const details = version === 4 ? withFfmpegDetour(name, links) : [name, ...links];
  const times = bigEndian(4, [Math.round(start * 1000), Math.round(end * 1000), UNUSED, UNUSED]);
  return frame(
    'CHAP',
    latin1(`${id}\0`),
    times,
    ...details.flatMap((detail) => encodeFrame(detail, version)),
  );
}

function tableFrame(id: string, flags: number, children: string[]): Frame {
  const ids = children.map((child) => `${child}\0`).join('');
  return frame('CTOC', latin1(`${id}\0`), Buffer.of(flags, children.length), latin1(ids));
}

function tableFrames(id: string, children: string[]): Frame[] {
  if (children.length === 0) return [];
  if (children.length <= MAX_TOC_ENTRIES) return [tableFrame(id, TOP_LEVEL | ORDERED, children)];
  const parts = Array.from(
    { length: Math.ceil(children.length / MAX_TOC_ENTRIES) },
    (_, part) => `toc${part}`,
  );
  const nested = parts.map((name, part) =>
    tableFrame(name, ORDERED, children.slice(part * MAX_TOC_ENTRIES, (part + 1) * MAX_TOC_ENTRIES)),
  );
  return [...tableFrames(id, parts), ...nested];
}

export function writeChapterFrames({ chapters, foreign = [], mark }: Embedded, version: Version): Frame[] {
  const listed = chapters.flatMap(({ hidden }, index) => (hidden ? [] : `chp${index}`));
  const frames = chapters.map((chapter, index) => chapterFrame(`chp${index}`, chapter, version));
  const [top, ...nested] = tableFrames(mark ?? 'toc', listed);
  const fields = foreign.flatMap(({ id, body }) => encodeFrame(frame(id, body), version));
  return top ? [frame(top.id, top.body, ...fields), ...nested, ...frames] : frames;
}
