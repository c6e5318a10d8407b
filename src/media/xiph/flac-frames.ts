/** The checksum of `width` bits that FLAC uses: no reflection, and zero to start with. */
function checksummer(width: 8 | 16, polynomial: number): (bytes: Uint8Array) => number {
  const mask = 2 ** width - 1;
  const table = Uint16Array.from({ length: 256 }, (_, byte) => {
    let value = byte << (width - 8);
    for (let bit = 0; bit < 8; bit++) value = ((value << 1) & mask) ^ (value >> (width - 1) ? polynomial : 0);
    return value;
  });
  return (bytes) => {
    let sum = 0;
    for (let index = 0; index < bytes.length; index++) {
      sum = ((sum << 8) & mask) ^ table[(sum >> (width - 8)) ^ bytes[index]!]!;
    }
    return sum;
  };
}

const headerChecksum = checksummer(8, 0x07);
const frameChecksum = checksummer(16, 0x8005);
const NUMBER_AT = 4;

/** Numbers are coded as UTF-8 codes characters, but up to 36 bits. */
function encodeNumber(value: number): number[] {
  if (value < 0x80) return [value];
  const bytes: number[] = [];
  let rest = value;
  for (; rest >= 2 ** (6 - bytes.length); rest = Math.floor(rest / 64)) bytes.unshift(0x80 | (rest % 64));
  return [((0xff80 >> bytes.length) & 0xff) | rest, ...bytes];
}

/**
 * A FLAC frame says where in the stream it lies, and players seek by that. This gives it a new place: as the
 * frame numbered `index`, which starts at `sample`. The coded sound is not touched.
 */
export function moveFlacFrame(frame: Uint8Array, index: number, sample: number): Uint8Array {
  const countsSamples = frame[1]! & 1;
  const [sizeCode, rateCode] = [frame[2]! >> 4, frame[2]! & 15];
  const numberEnd = NUMBER_AT + Math.max(1, Math.clz32(~(frame[NUMBER_AT]! << 24)));
  // Uncommon block sizes and sample rates are written out after the number.
  const headerEnd = numberEnd + ({ 6: 1, 7: 2 }[sizeCode] ?? 0) + ({ 12: 1, 13: 2, 14: 2 }[rateCode] ?? 0);
  const header = Uint8Array.of(
    ...frame.subarray(0, NUMBER_AT),
    ...encodeNumber(countsSamples ? sample : index),
    ...frame.subarray(numberEnd, headerEnd),
  );
  const moved = Buffer.concat([header, Uint8Array.of(headerChecksum(header)), frame.subarray(headerEnd + 1)]);
  moved.writeUInt16BE(frameChecksum(moved.subarray(0, -2)), moved.length - 2);
  return moved;
}
