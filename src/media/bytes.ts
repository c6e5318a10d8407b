/** Big-endian whole numbers, each `size` bytes long. */
export function bigEndian(size: 1 | 2 | 3 | 4 | 8, values: readonly number[]): Buffer {
  const bytes = Buffer.alloc(size * values.length);
  values.forEach((value, index) => {
    if (size === 8) bytes.writeBigUInt64BE(BigInt(value), index * size);
    else bytes.writeUIntBE(value, index * size, size);
  });
  return bytes;
}

/** Little-endian whole numbers of 32 bits. */
export function littleEndian(values: readonly number[]): Buffer {
  return bigEndian(4, values).swap32();
}

export function readBigEndian(bytes: Buffer, offset: number, size: 4 | 8): number {
  return size === 8 ? Number(bytes.readBigUInt64BE(offset)) : bytes.readUInt32BE(offset);
}

export function latin1(text: string): Buffer {
  return Buffer.from(text, 'latin1');
}

export function hasText(bytes: Buffer, text: string, offset = 0): boolean {
  return bytes.toString('latin1', offset, offset + text.length) === text;
}

/** For containers that hold URLs in ASCII or Latin-1 only. */
export function asciiUrl(url: string): string {
  return url.replace(/\P{ASCII}+/gu, encodeURIComponent);
}

/** As many whole characters as fit in `limit` bytes of UTF-8. */
export function truncateUtf8(text: string, limit: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(limit)).read).trimEnd();
}

/** Decodes UTF-16, which is big-endian unless a byte-order mark says otherwise. */
export function decodeUtf16(bytes: Buffer): string {
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-16be').decode(bytes);
}
