import type { Chapter } from '../../core/chapter.ts';
import { runningTotals } from '../../core/statistics.ts';
import { bigEndian, decodeUtf16, latin1 } from '../bytes.ts';
import { type Box, box, MAX_32_BITS } from './boxes.ts';
import { chunkOffsetBox } from './tracks.ts';

/** A title's length is a 16-bit number. */
export const MAX_TITLE_BYTES = 0xffff;
const TIMESCALE = 1000;
const IDENTITY_MATRIX = bigEndian(4, [0x10000, 0, 0, 0, 0x10000, 0, 0, 0, 0x40000000]);
/** In the movie, but not enabled, so that players don't show the titles as subtitles. */
const TRACK_FLAGS = 2;
const UNDETERMINED_LANGUAGE = 0x55c4;
const UTF8_ENCODING = box('encd', bigEndian(4, [0x100]));

export function decodeTitle(sample: Buffer): string {
  const text = sample.subarray(2, 2 + sample.readUInt16BE(0));
  // Neither byte of UTF-16's byte-order mark occurs in UTF-8.
  return (text[0] ?? 0) >= 0xfe ? decodeUtf16(text) : text.toString();
}

export function encodeTitle(title: string): Buffer {
  const text = Buffer.from(title);
  return Buffer.concat([bigEndian(2, [text.length]), text, UTF8_ENCODING.bytes]);
}

/** What a QuickTime chapter track is made from. */
export interface ChapterTrack {
  id: number;
  name: string;
  chapters: Chapter[];
  /** Each chapter's encoded title. They lie one after another from `offset`. */
  samples: Buffer[];
  offset: number;
  wide: boolean;
  movie: { timescale: number; duration: number };
}

function sampleTable({ chapters, samples, offset, wide }: ChapterTrack, end: number): Box {
  const starts = chapters.map(({ start }) => Math.round(start * TIMESCALE));
  const lengths = starts.map((start, index) => Math.max(1, (starts[index + 1] ?? end) - start));
  const sizes = samples.map(({ length }) => length);
  const offsets = runningTotals(sizes.slice(0, -1)).map((before) => offset + before);
  // One data reference, display flags and centred text; then colours, a text box and a font, all unset.
  const description = box('text', bigEndian(4, [0, 1, 1, 1]), Buffer.alloc(36));
  return box(
    'stbl',
    box('stsd', bigEndian(4, [0, 1]), description),
    box('stts', bigEndian(4, [0, lengths.length, ...lengths.flatMap((length) => [1, length])])),
    // One sample to a chunk, which is all that some readers understand.
    box('stsc', bigEndian(4, [0, 1, 1, 1, 1])),
    box('stsz', bigEndian(4, [0, 0, sizes.length, ...sizes])),
    chunkOffsetBox(offsets, wide),
  );
}

function trackHeader({ id, movie }: ChapterTrack): Box {
  const [version, width] = movie.duration > MAX_32_BITS ? [1, 8 as const] : [0, 4 as const];
  return box(
    'tkhd',
    Buffer.of(version, 0, 0, TRACK_FLAGS),
    bigEndian(width, [0, 0]), // created, modified
    bigEndian(4, [id, 0]),
    bigEndian(width, [movie.duration]),
    Buffer.alloc(16), // layer, group, volume
    IDENTITY_MATRIX,
    Buffer.alloc(8), // width, height
  );
}

/** A text track as long as the movie, with one sample for each chapter. */
export function chapterTrackBox(track: ChapterTrack): Box {
  const end = Math.floor((track.movie.duration / track.movie.timescale) * TIMESCALE);
  const graphics = box('gmin', bigEndian(2, [0, 0, 0x40, 0x8000, 0x8000, 0x8000, 0, 0]));
  const inThisFile = box('dref', bigEndian(4, [0, 1]), box('url ', bigEndian(4, [1])));
  return box(
    'trak',
    trackHeader(track),
    box(
      'mdia',
      box('mdhd', bigEndian(4, [0, 0, 0, TIMESCALE, end]), bigEndian(2, [UNDETERMINED_LANGUAGE, 0])),
      box('hdlr', Buffer.alloc(8), latin1('text'), Buffer.alloc(12), latin1(`${track.name}\0`)),
      box(
        'minf',
        box('gmhd', graphics, box('text', IDENTITY_MATRIX)),
        box('dinf', inThisFile),
        sampleTable(track, end),
      ),
    ),
  );
}
