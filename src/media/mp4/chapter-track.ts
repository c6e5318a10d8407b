import type { Chapter } from '../../core/chapter.ts';
import { bigEndian, decodeUtf16, latin1 } from '../bytes.ts';
import { decodeOwnFields, encodeOwnFields } from '../own-fields.ts';
import { type Box, box, MAX_32_BITS, parseBoxes } from './boxes.ts';
import { describePicture, type Picture } from './pictures.ts';
import { chunkOffsetBox } from './tracks.ts';

/** A title's length is a 16-bit number. */
export const MAX_TITLE_BYTES = 0xffff;
/** And a link's is one byte. */
export const MAX_LINK_BYTES = 0xff;
/** Holds Segue's own fields. Players pass over a box that they don't know. */
const OWN_BOX = 'sgue';
const TIMESCALE = 1000;
const IDENTITY_MATRIX = bigEndian(4, [0x10000, 0, 0, 0, 0x10000, 0, 0, 0, 0x40000000]);
/** In the movie, but not enabled, so that players don't show the titles as subtitles. */
const TRACK_FLAGS = 2;
const UNDETERMINED_LANGUAGE = 0x55c4;
const UTF8_ENCODING = box('encd', bigEndian(4, [0x100]));

/** A sample is a text, and then boxes that say more about it. */
export function decodeSample(sample: Buffer): Omit<Chapter, 'start'> {
  const text = sample.subarray(2, 2 + sample.readUInt16BE(0));
  const boxes = parseBoxes(sample.subarray(2 + text.length));
  const [link, own] = ['href', OWN_BOX].map((type) => boxes.find((other) => other.type === type)?.body);
  return {
    // Neither byte of UTF-16's byte-order mark occurs in UTF-8.
    title: (text[0] ?? 0) >= 0xfe ? decodeUtf16(text) : text.toString(),
    url: link?.toString('utf8', 5, 5 + (link[4] ?? 0)),
    ...decodeOwnFields(own),
  };
}

/** 3GPP's hypertext box: the characters that are the link, its address, and an empty text for the pointer. */
function linkBox(title: string, url: string): Box {
  return box('href', bigEndian(2, [0, [...title].length]), Buffer.of(url.length), latin1(`${url}\0`));
}

export function encodeSample(chapter: Chapter): Buffer {
  const { title, url } = chapter;
  const [text, own] = [Buffer.from(title), encodeOwnFields(chapter)];
  const boxes = [UTF8_ENCODING, ...(url ? [linkBox(title, url)] : []), ...(own ? [box(OWN_BOX, own)] : [])];
  return Buffer.concat([bigEndian(2, [text.length]), text, ...boxes.flatMap(({ pieces }) => pieces)]);
}

/** What a track of chapters' titles, or of their pictures, is made from. */
export interface ChapterTrack {
  id: number;
  name: string;
  /** One for each chapter, with its place in the file. */
  samples: { start: number; offset: number; size: number; picture?: Picture }[];
  wide: boolean;
  movie: { timescale: number; duration: number };
}

function sampleTable({ samples, wide }: ChapterTrack, end: number): Box {
  const starts = samples.map(({ start }) => Math.round(start * TIMESCALE));
  const lengths = starts.map((start, index) => Math.max(1, (starts[index + 1] ?? end) - start));
  const formats = samples.map(({ picture }) => picture?.format);
  const distinct = [...new Set(formats)];
  const descriptions = distinct.map((format) => {
    const { picture } = samples[formats.indexOf(format)]!;
    // One data reference, display flags and centred text; then colours, a text box and a font, all unset.
    return picture ? describePicture(picture) : box('text', bigEndian(4, [0, 1, 1, 1]), Buffer.alloc(36));
  });
  // One sample to a chunk, which is all that some readers understand.
  const runs = formats.flatMap((format, index) =>
    index > 0 && format === formats[index - 1] ? [] : [index + 1, 1, distinct.indexOf(format) + 1],
  );
  return box(
    'stbl',
    box('stsd', bigEndian(4, [0, descriptions.length]), ...descriptions),
    box('stts', bigEndian(4, [0, lengths.length, ...lengths.flatMap((length) => [1, length])])),
    box('stsc', bigEndian(4, [0, runs.length / 3, ...runs])),
    box('stsz', bigEndian(4, [0, 0, samples.length, ...samples.map(({ size }) => size)])),
    chunkOffsetBox(
      samples.map(({ offset }) => offset),
      wide,
    ),
  );
}

function trackHeader({ id, movie, samples }: ChapterTrack): Box {
  const [version, width] = movie.duration > MAX_32_BITS ? [1, 8 as const] : [0, 4 as const];
  const { picture } = samples[0]!;
  return box(
    'tkhd',
    Buffer.of(version, 0, 0, TRACK_FLAGS),
    bigEndian(width, [0, 0]), // created, modified
    bigEndian(4, [id, 0]),
    bigEndian(width, [movie.duration]),
    Buffer.alloc(16), // layer, group, volume
    IDENTITY_MATRIX,
    bigEndian(2, [picture?.width ?? 0, 0, picture?.height ?? 0, 0]),
  );
}

/** A text or video track as long as the movie, with one sample for each chapter. */
export function chapterTrackBox(track: ChapterTrack): Box {
  const end = Math.floor((track.movie.duration / track.movie.timescale) * TIMESCALE);
  const graphics = box('gmin', bigEndian(2, [0, 0, 0x40, 0x8000, 0x8000, 0x8000, 0, 0]));
  const [kind, header] = track.samples[0]!.picture
    ? ['vide', box('vmhd', bigEndian(4, [1, 0, 0]))]
    : ['text', box('gmhd', graphics, box('text', IDENTITY_MATRIX))];
  const inThisFile = box('dref', bigEndian(4, [0, 1]), box('url ', bigEndian(4, [1])));
  return box(
    'trak',
    trackHeader(track),
    box(
      'mdia',
      box('mdhd', bigEndian(4, [0, 0, 0, TIMESCALE, end]), bigEndian(2, [UNDETERMINED_LANGUAGE, 0])),
      box('hdlr', Buffer.alloc(8), latin1(kind), Buffer.alloc(12), latin1(`${track.name}\0`)),
      box('minf', header, box('dinf', inThisFile), sampleTable(track, end)),
    ),
  );
}
