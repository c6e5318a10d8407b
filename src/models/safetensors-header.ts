/** Where a tensor lies in a safetensors file. */
export interface TensorEntry {
  dtype: string;
  shape: number[];
  /** From the end of the header. */
  data_offsets: [number, number];
}

export interface Header {
  entries: Record<string, TensorEntry>;
  metadata: Record<string, string>;
}

/** A file opens with its header's length, in this many bytes. */
export const LENGTH_BYTES = 8;
/** The format's own limit. */
const MOST_HEADER_BYTES = 100e6;

/** Where the tensors' data starts, given a file's first bytes. */
export function dataStart(opening: Buffer): number {
  const length = Number(opening.readBigUInt64LE(0));
  if (length > MOST_HEADER_BYTES) throw new RangeError('The header is too long');
  return LENGTH_BYTES + length;
}

export function decodeHeader(opening: Buffer): Header {
  const json = opening.toString('utf8', LENGTH_BYTES, dataStart(opening));
  const { __metadata__: metadata = {}, ...entries } = JSON.parse(json);
  return { entries, metadata };
}

/** Padded, so that the data after it is aligned. */
export function encodeHeader({ entries, metadata }: Header): Buffer {
  const json = JSON.stringify({ __metadata__: metadata, ...entries });
  const length = Math.ceil(Buffer.byteLength(json) / 8) * 8;
  const head = Buffer.alloc(LENGTH_BYTES + length, ' ');
  head.writeBigUInt64LE(BigInt(length));
  head.write(json, LENGTH_BYTES);
  return head;
}
