// Chapters' pictures are the frames of a video track, one for each chapter.
import { bigEndian, hasText, latin1 } from '../bytes.ts';
import { type Box, bodyOf, box, find, parseBoxes } from './boxes.ts';

/** Follows the picture that stands in for a chapter's that has none. Decoders stop before it. */
const FILLER_MARK = 'segue-filler';
/** One transparent pixel. */
const BLANK = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAAC0lEQVR4nGNgAAIAAAUAAXpeqz8AAAAASUVORK5CYII=',
  'base64',
);

export interface Picture {
  bytes: Buffer;
  format: 'jpeg' | 'png';
  width: number;
  height: number;
}

function parsePicture(bytes: Buffer): Picture | undefined {
  if (hasText(bytes, '\x89PNG') && bytes.length >= 24)
    return { bytes, format: 'png', width: bytes.readUInt16BE(18), height: bytes.readUInt16BE(22) };
  if (!hasText(bytes, '\xff\xd8')) return undefined;
  for (let at = 2; at + 9 <= bytes.length; at += 2 + bytes.readUInt16BE(at + 2)) {
    // The segment that starts a baseline, extended or progressive frame.
    if (bytes[at + 1]! >= 0xc0 && bytes[at + 1]! <= 0xc2)
      return { bytes, format: 'jpeg', width: bytes.readUInt16BE(at + 7), height: bytes.readUInt16BE(at + 5) };
  }
  return undefined;
}

/** Only a JPEG or PNG that is given as a `data:` URL can be a frame. */
export function pictureFrom(image = ''): Picture | undefined {
  const [opening] = /^data:[\w/.+-]*;base64,/.exec(image) ?? [];
  return opening ? parsePicture(Buffer.from(image.slice(opening.length), 'base64')) : undefined;
}

export function imageFrom(frame: Buffer | undefined): string | undefined {
  const picture = frame && !hasText(frame.subarray(-FILLER_MARK.length), FILLER_MARK) && parsePicture(frame);
  return picture ? `data:image/${picture.format};base64,${frame.toString('base64')}` : undefined;
}

/** A track has no gaps, so a chapter without a picture shows the episode's cover. */
export function fillerFor(movie: Box): Picture {
  const tags = parseBoxes(bodyOf(movie, 'udta/meta').subarray(4)).find(({ type }) => type === 'ilst');
  const cover = tags && find(tags, 'covr/data')?.body.subarray(8);
  const marked = (bytes: Buffer): Picture | undefined =>
    parsePicture(Buffer.concat([bytes, latin1(FILLER_MARK)]));
  return (cover && marked(cover)) ?? marked(BLANK)!;
}

/** The entry of a sample table that says how to decode the picture. */
export function describePicture({ format, width, height }: Picture): Box {
  const dotsPerInch = 72 << 16;
  return box(
    format.padEnd(4),
    bigEndian(4, [0, 1]), // the data reference
    Buffer.alloc(16),
    bigEndian(2, [width, height]),
    bigEndian(4, [dotsPerInch, dotsPerInch, 0]),
    bigEndian(2, [1]), // frames in a sample
    Buffer.alloc(32), // the encoder's name
    bigEndian(2, [24, 0xffff]), // bits in a pixel, and no palette
  );
}
