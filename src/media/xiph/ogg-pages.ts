import { latin1 } from '../bytes.ts';

/** Where a page's fields are. */
export const FIELD = { flags: 5, granule: 6, serial: 14, sequence: 18, checksum: 22, count: 26, sizes: 27 };
export const FLAGS = { continued: 1, last: 4 };
/** A packet is cut into segments of this size, and ends with a shorter one. A page holds as many at most. */
export const FULL = 255;
export const MAX_PAGE_BYTES = FIELD.sizes + FULL + FULL * FULL;

const CAPTURE = latin1('OggS').readUInt32BE();
const POLYNOMIAL = 0x04c11db7;

/** The checksum is a remainder of polynomials over GF(2). This multiplies one by x. */
function timesX(value: number): number {
  return (value << 1) ^ (value < 0 ? POLYNOMIAL : 0);
}

function multiply(left: number, right: number): number {
  let product = 0;
  for (let bit = 31; bit >= 0; bit--) product = timesX(product) ^ ((right >>> bit) & 1 ? left : 0);
  return product;
}

const BYTE_REMAINDERS = Int32Array.from({ length: 256 }, (_, byte) => multiply(byte << 24, 256));

function addByte(remainder: number, byte: number): number {
  return (remainder << 8) ^ BYTE_REMAINDERS[(remainder >>> 24) ^ byte]!;
}

/** The length of the page at `offset`, if a whole one is there. */
export function pageLength(bytes: Buffer, offset = 0): number | undefined {
  if (offset + FIELD.sizes > bytes.length || bytes.readUInt32BE(offset) !== CAPTURE) return undefined;
  const count = bytes[offset + FIELD.count]!;
  let length = FIELD.sizes + count;
  for (let index = 0; index < count; index++) length += bytes[offset + FIELD.sizes + index] ?? 0;
  return offset + length <= bytes.length ? length : undefined;
}

export function segmentsOf(page: Buffer): Buffer[] {
  let offset = FIELD.sizes + page[FIELD.count]!;
  return [...page.subarray(FIELD.sizes, offset)].map((size) => {
    offset += size;
    return page.subarray(offset - size, offset);
  });
}

/** Lays header packets out as pages, numbered from `sequence`. */
export function paginate(packets: Buffer[], serial: number, sequence: number): Buffer[] {
  const segments = packets.flatMap((packet) =>
    Array.from({ length: Math.floor(packet.length / FULL) + 1 }, (_, n) =>
      packet.subarray(n * FULL, (n + 1) * FULL),
    ),
  );
  return Array.from({ length: Math.ceil(segments.length / FULL) }, (_, index) => {
    const own = segments.slice(index * FULL, (index + 1) * FULL);
    const sizes = own.map(({ length }) => length);
    const page = Buffer.concat([Buffer.alloc(FIELD.count), Buffer.of(own.length, ...sizes), ...own]);
    page.writeUInt32BE(CAPTURE);
    page[FIELD.flags] = segments[index * FULL - 1]?.length === FULL ? FLAGS.continued : 0;
    page.writeBigInt64LE(sizes.every((size) => size === FULL) ? -1n : 0n, FIELD.granule);
    page.writeUInt32LE(serial, FIELD.serial);
    page.writeUInt32LE(sequence + index, FIELD.sequence);
    page.writeInt32LE(page.reduce(addByte, 0), FIELD.checksum);
    return page;
  });
}

/**
 * Returns a function that adds `step` to a page's number, in place. The checksum is linear, so it changes by
 * the checksum of the change alone, and the audio needn't be summed again.
 */
export function pageRenumberer(step: number): (page: Buffer) => void {
  // x to the power 8n: what n more bytes multiply a remainder by.
  const powers = new Int32Array(MAX_PAGE_BYTES).fill(1);
  for (let n = 1; n < powers.length; n++) powers[n] = addByte(powers[n - 1]!, 0);
  return (page) => {
    const before = page.readInt32BE(FIELD.sequence);
    page.writeInt32LE((page.readInt32LE(FIELD.sequence) + step) | 0, FIELD.sequence);
    const change = multiply(before ^ page.readInt32BE(FIELD.sequence), powers[page.length - FIELD.sequence]!);
    page.writeInt32LE(page.readInt32LE(FIELD.checksum) ^ change, FIELD.checksum);
  };
}
