import { hasText, latin1 } from '../bytes.ts';
import type { Append, OpenContainer } from '../container.ts';
import { MAX_HEADER_BYTES, type MediaFile } from '../media-file.ts';
import { encodeComments, fitComments, parseComments, readComments } from './comments.ts';
import {
  FIELD,
  FLAGS,
  FULL,
  MAX_PAGE_BYTES,
  pageLength,
  pageRenumberer,
  paginate,
  segmentsOf,
} from './ogg-pages.ts';

/** Each codec's first packet names it. The second holds the comments, and Vorbis has a third. */
const CODECS = [
  {
    name: 'OpusHead',
    commentPrefix: 'OpusTags',
    laterPackets: 1,
    seconds: (granule: number, head: Buffer): number => (granule - head.readUInt16LE(10)) / 48_000,
  },
  {
    name: '\x01vorbis',
    commentPrefix: '\x03vorbis',
    laterPackets: 2,
    seconds: (granule: number, head: Buffer): number => granule / head.readUInt32LE(12),
  },
];

async function readPage(file: MediaFile, start: number): Promise<Buffer> {
  const bytes = await file.peek(start, MAX_PAGE_BYTES);
  const length = pageLength(bytes);
  if (length === undefined) throw file.damaged('its headers are cut short');
  return Buffer.from(bytes.subarray(0, length));
}

/** Reads the pages that hold the next `count` packets. Returns nothing if another stream is mixed in. */
async function readPackets(
  file: MediaFile,
  start: number,
  serial: number,
  count: number,
): Promise<{ packets: Buffer[]; pages: number; end: number } | undefined> {
  const found = { packets: [] as Buffer[], pages: 0, end: start };
  let parts: Buffer[] = [];
  while (found.packets.length < count) {
    if (found.end > MAX_HEADER_BYTES) throw file.damaged("its headers don't end");
    const page = await readPage(file, found.end);
    if (page.readUInt32LE(FIELD.serial) !== serial) return undefined;
    for (const segment of segmentsOf(page)) {
      parts.push(segment);
      if (segment.length === FULL) continue;
      found.packets.push(Buffer.concat(parts));
      parts = [];
    }
    found.pages++;
    found.end += page.length;
  }
  if (found.packets.length > count || parts.length > 0) throw file.damaged('its headers run into its audio');
  return found;
}

/** The position of the last sample, unless the file ends with another stream. */
async function lastGranule(file: MediaFile, serial: number): Promise<number | undefined> {
  const tail = await file.peek(Math.max(0, file.size - 2 * MAX_PAGE_BYTES), 2 * MAX_PAGE_BYTES);
  const last = tail.findLastIndex((_, offset) => pageLength(tail, offset) !== undefined);
  if (last < 0 || tail.readUInt32LE(last + FIELD.serial) !== serial) return undefined;
  return Number(tail.readBigInt64LE(last + FIELD.granule));
}

/** Copies a stream's pages with `step` added to their numbers, and returns where it stopped. */
function copyRenumbered(
  file: MediaFile,
  start: number,
  serial: number,
  step: number,
  append: Append,
): Promise<number> {
  const renumber = pageRenumberer(step);
  let ended = false;
  return file.scan({ start, end: file.size }, async (block) => {
    let offset = 0;
    while (!ended && offset < block.length) {
      const length = pageLength(block, offset);
      // The page may go on in the next block. If that is ruled out, this byte is junk between pages.
      if (length === undefined && offset > 0 && block.length - offset < MAX_PAGE_BYTES) break;
      if (length !== undefined && block.readUInt32LE(offset + FIELD.serial) === serial) {
        renumber(block.subarray(offset, offset + length));
        ended = (block[offset + FIELD.flags]! & FLAGS.last) !== 0;
      }
      offset += length ?? 1;
    }
    await append(block.subarray(0, offset));
    return offset;
  });
}

/** Opus or Vorbis in Ogg, with chapters in its comments. */
export const openOgg: OpenContainer = async (file) => {
  if ((await file.text(0, 4)) !== 'OggS') return undefined;
  const first = await readPage(file, 0);
  const head = Buffer.concat(segmentsOf(first));
  const serial = first.readUInt32LE(FIELD.serial);
  const codec = CODECS.find(({ name }) => hasText(head, name));
  const headers = codec && (await readPackets(file, first.length, serial, codec.laterPackets));
  if (!codec || !headers) return undefined;
  const [tags, ...setup] = headers.packets;
  if (!hasText(tags!, codec.commentPrefix)) throw file.damaged('its comment header is missing');
  const comments = parseComments(tags!.subarray(codec.commentPrefix.length));

  return {
    name: 'Ogg',
    read: async () => readComments(comments, file.path),
    async duration() {
      const seconds = codec.seconds((await lastGranule(file, serial)) ?? 0, head);
      return seconds > 0 && Number.isFinite(seconds) ? seconds : undefined;
    },
    sound: () => [head, ...setup, { start: headers.end, end: file.size }],
    fit: fitComments,
    async rewrite(embedded, append) {
      const packet = Buffer.concat([latin1(codec.commentPrefix), encodeComments(comments, embedded)]);
      const pages = paginate([packet, ...setup], serial, first.readUInt32LE(FIELD.sequence) + 1);
      await append(first, ...pages);
      const step = pages.length - headers.pages;
      const start = step === 0 ? headers.end : await copyRenumbered(file, headers.end, serial, step, append);
      await append({ start, end: file.size });
    },
  };
};
