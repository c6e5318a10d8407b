// WAV, with its broadcast (BWF) and 64-bit (RF64) kinds, and AIFF: files made of named chunks.
import { sum } from '../../core/statistics.ts';
import { latin1, littleEndian } from '../bytes.ts';
import type { MediaFile, Piece, Range } from '../media-file.ts';

export const WAVE_SIGNATURE = /^(RIFF|RF64|BW64).{4}WAVE/s;
/** In RF64, a size of this value stands for the one in the `ds64` chunk. */
export const MAX_SIZE = 0xffffffff;
/** Of the file: its kind, its size and its form. */
export const FILE_HEADER_BYTES = 12;
const HEADER_BYTES = 8;
const MAX_CHUNKS = 1000;
/** Fewer bytes after the samples are padding or a tag. */
const STRAY_BYTES = 1024;

export interface Chunk {
  id: string;
  /** Where its body starts. */
  start: number;
  /** That of the samples reaches past the end of a file that is cut short. */
  size: number;
}

/** The chunk with its header, and without the byte that pads an odd size. */
export function rangeOf({ start, size }: Chunk): Range {
  return { start: start - HEADER_BYTES, end: start + size };
}

export function endOf({ start, size }: Chunk): number {
  return start + size + (size % 2);
}

async function chunkAt(file: MediaFile, at: number, isAiff: boolean): Promise<Chunk | undefined> {
  const header = await file.peek(at, HEADER_BYTES);
  if (header.length < HEADER_BYTES) return undefined;
  const size = isAiff ? header.readUInt32BE(4) : header.readUInt32LE(4);
  return { id: header.toString('latin1', 0, 4), start: at + HEADER_BYTES, size };
}

/** Samples can look like a name, but hardly like a name and a size that fits. */
function isWellFormed(file: MediaFile, chunk: Chunk | undefined): chunk is Chunk {
  return chunk !== undefined && /^[ -~]{4}$/.test(chunk.id) && chunk.start + chunk.size <= file.size;
}

/** A program that can't know the size yet writes a large round number, or a little less to leave room. */
function isPlaceholder(size: number): boolean {
  const isNear = (step: number, slack: number): boolean =>
    size > step - slack && Math.abs(size - Math.round(size / step) * step) <= slack;
  return isNear(2 ** 28, 2 ** 17) || isNear(1e8, 2 ** 10);
}

/** A recorder that streams, or never closes its file, leaves no size, a placeholder, or the last that it saved. */
async function sizeOfSamples(file: MediaFile, chunk: Chunk, isAiff: boolean): Promise<number> {
  const rest = file.size - chunk.start;
  if (chunk.size > rest) return isPlaceholder(chunk.size) ? rest : chunk.size;
  if (chunk.size > 0 && rest - chunk.size < STRAY_BYTES) return chunk.size;
  // Some programs leave out the byte that pads an odd size.
  for (const end of [endOf(chunk), chunk.start + chunk.size]) {
    const next = await chunkAt(file, end, isAiff);
    if (/^(ID3\p{Cc}|APET)/u.test(next?.id ?? '') || isWellFormed(file, next)) return chunk.size;
  }
  return rest;
}

/** The chunks of the file that starts at `offset`, as far as they can be told from whatever follows them. */
export async function findChunks(file: MediaFile, offset: number): Promise<Chunk[]> {
  const isAiff = (await file.text(offset, 4)) === 'FORM';
  const chunks: Chunk[] = [];
  let hasSamples = false;
  for (let at = offset + FILE_HEADER_BYTES; chunks.length < MAX_CHUNKS; at = endOf(chunks.at(-1)!)) {
    let chunk = await chunkAt(file, at, isAiff);
    if (hasSamples && !isWellFormed(file, chunk)) {
      chunk = chunks.at(-1)!.size % 2 ? await chunkAt(file, at - 1, isAiff) : undefined;
      if (!isWellFormed(file, chunk)) break;
    }
    if (!chunk) break;
    if (!hasSamples && chunk.id === (isAiff ? 'SSND' : 'data')) {
      const sizes = chunks.find(({ id }) => id === 'ds64');
      if (sizes) chunk.size = Number((await file.read(sizes.start + 8, 8)).readBigUInt64LE());
      chunk.size = await sizeOfSamples(file, chunk, isAiff);
      hasSamples = true;
    }
    chunks.push(chunk);
  }
  return chunks;
}

export function needChunk(file: MediaFile, chunks: Chunk[], id: string): Chunk {
  const chunk = chunks.find((other) => other.id === id);
  if (chunk) return chunk;
  throw file.refusal('is damaged or cut short before its audio; download or export it again');
}

export function padding(size: number): Buffer {
  return Buffer.alloc(size % 2);
}

export function encodeChunk(id: string, ...parts: Buffer[]): Buffer {
  const size = sum(parts.map(({ length }) => length));
  return Buffer.concat([latin1(id), littleEndian([size]), ...parts, padding(size)]);
}

/** The chunks inside a `LIST`, after its four-letter kind. */
export function parseList(list: Buffer): { id: string; body: Buffer }[] {
  const items = [];
  for (let at = 4; at + HEADER_BYTES <= list.length; ) {
    const size = list.readUInt32LE(at + 4);
    const start = at + HEADER_BYTES;
    items.push({ id: list.toString('latin1', at, at + 4), body: list.subarray(start, start + size) });
    // A name never starts with a zero, so a list without its padding reads too.
    at = start + size + (size % 2 && !list[start + size] ? 1 : 0);
  }
  return items;
}

export function lengthOf(pieces: Piece[]): number {
  return sum(pieces.map((piece) => (Buffer.isBuffer(piece) ? piece.length : piece.end - piece.start)));
}
