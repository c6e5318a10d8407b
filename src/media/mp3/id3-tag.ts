import { inflateSync } from 'node:zlib';
import { sum } from '../../core/statistics.ts';
import { bigEndian, hasText, latin1 } from '../bytes.ts';
import { MAX_HEADER_BYTES, type MediaFile, type Range } from '../media-file.ts';
import type { Frame, Tag, Version } from './id3-types.ts';
import { upgradeFrames } from './id3-v22.ts';

/** Of a tag, and of a frame. */
export const HEADER_BYTES = 10;
const TAG_FLAGS = { unsynchronised: 0x80, extendedHeader: 0x40, footer: 0x10 };
const FRAME_FLAGS = {
  3: { compressed: 0x80, grouped: 0x20, length: 0x80, unsynchronised: 0 },
  4: { compressed: 0x08, grouped: 0x40, length: 0x01, unsynchronised: 0x02 },
};

/** Numbers with seven bits to a byte can't be mistaken for the start of an audio frame. */
function fromSynchsafe(value: number): number {
  return (value & 0x7f) | ((value >> 1) & 0x3f80) | ((value >> 2) & 0x1fc000) | ((value >> 3) & 0xfe00000);
}

export function toSynchsafe(value: number): number {
  if (value >= 2 ** 28) throw new RangeError('An ID3 tag holds at most 256 MB.');
  return (value & 0x7f) | ((value & 0x3f80) << 1) | ((value & 0x1fc000) << 2) | ((value & 0xfe00000) << 3);
}

function resynchronise(bytes: Buffer): Buffer {
  return latin1(bytes.toString('latin1').replaceAll('\xff\0', '\xff'));
}

/** Where the tags at the start of a file are. Careless programs put a second one in front of the first. */
export async function findTags(file: MediaFile): Promise<(Range & { version: 2 | Version })[]> {
  const tags = [];
  for (let start = 0; ; ) {
    const header = await file.peek(start, HEADER_BYTES);
    const version = ([2, 3, 4] as const).find((known) => known === header[3]);
    if (!hasText(header, 'ID3') || !version) return tags;
    const footer = version === 4 && header.readUInt8(5) & TAG_FLAGS.footer ? HEADER_BYTES : 0;
    const end = start + HEADER_BYTES + fromSynchsafe(header.readUInt32BE(6)) + footer;
    if (end > file.size) throw file.damaged('it ends inside its ID3 tag');
    tags.push({ start, end, version });
    start = end;
  }
}

function startsFrame(bytes: Buffer, offset: number): boolean {
  const id = bytes.toString('latin1', offset, offset + 4);
  return offset + HEADER_BYTES <= bytes.length && /^[A-Z0-9]{3}[A-Z0-9 \0]$/.test(id);
}

/** ffmpeg and old iTunes write plain sizes in v2.4. The right reading is the one that ends on a boundary. */
function frameSize(bytes: Buffer, offset: number, version: Version, zerosFrom: number): number {
  const plain = bytes.readUInt32BE(offset + 4);
  if (version === 3 || plain & 0x80808080) return plain;
  const fits = (size: number): boolean => {
    const end = offset + HEADER_BYTES + size;
    return end <= bytes.length && (end >= zerosFrom || startsFrame(bytes, end));
  };
  const synchsafe = fromSynchsafe(plain);
  return !fits(synchsafe) && fits(plain) ? plain : synchsafe;
}

/** Reads the frames of a tag, or the sub-frames of a chapter. */
export function parseFrames(bytes: Buffer, version: Version): Tag {
  const frames: Frame[] = [];
  const zerosFrom = bytes.findLastIndex((byte) => byte !== 0) + 1;
  let offset = 0;
  while (startsFrame(bytes, offset)) {
    const end = offset + HEADER_BYTES + frameSize(bytes, offset, version, zerosFrom);
    if (end > bytes.length) break;
    frames.push({
      id: bytes.toString('latin1', offset, offset + 4),
      flags: bytes.readUInt16BE(offset + 8),
      body: bytes.subarray(offset + HEADER_BYTES, end),
    });
    offset = end;
  }
  return { version, frames, padding: bytes.subarray(offset) };
}

export function parseTag(bytes: Buffer, version: 2 | Version): Tag {
  const flags = bytes.readUInt8(5);
  const unsynchronised = flags & TAG_FLAGS.unsynchronised;
  let body = bytes.subarray(HEADER_BYTES, HEADER_BYTES + fromSynchsafe(bytes.readUInt32BE(6)));
  if (unsynchronised && version < 4) body = resynchronise(body);
  if (version === 2) return upgradeFrames(body);
  // An extended header's checksum and sizes would be wrong after any change, so it is not kept.
  if (flags & TAG_FLAGS.extendedHeader && !startsFrame(body, 0)) {
    body = body.subarray(version === 3 ? 4 + body.readUInt32BE(0) : fromSynchsafe(body.readUInt32BE(0)));
  }
  const tag = parseFrames(body, version);
  if (unsynchronised) for (const frame of tag.frames) frame.flags |= FRAME_FLAGS[version].unsynchronised;
  return tag;
}

/** A frame's fields. They are empty if it is compressed and damaged. */
export function contentOf({ flags, body }: Frame, version: Version): Buffer {
  const { compressed, grouped, length, unsynchronised } = FRAME_FLAGS[version];
  const prefix = (flags & grouped ? 1 : 0) + (flags & length ? 4 : 0);
  const content = (flags & unsynchronised ? resynchronise(body) : body).subarray(prefix);
  if (!(flags & compressed)) return content;
  try {
    return inflateSync(content, { maxOutputLength: MAX_HEADER_BYTES });
  } catch {
    return Buffer.alloc(0);
  }
}

export function encodeFrame({ id, flags, body }: Frame, version: Version): Buffer[] {
  const size = version === 4 ? toSynchsafe(body.length) : body.length;
  return [latin1(id), bigEndian(4, [size]), bigEndian(2, [flags]), body];
}

export function encodeTag({ version, frames, padding }: Tag): Buffer {
  const parts = [...frames.flatMap((frame) => encodeFrame(frame, version)), padding];
  const size = sum(parts.map(({ length }) => length));
  return Buffer.concat([
    latin1('ID3'),
    Buffer.of(version, 0, 0),
    bigEndian(4, [toSynchsafe(size)]),
    ...parts,
  ]);
}
