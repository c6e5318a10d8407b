import { SegueError } from '../../core/errors.ts';
import { latin1, littleEndian } from '../bytes.ts';
import type { MediaFile, Piece, Range } from '../media-file.ts';
import {
  type Chunk,
  FILE_HEADER_BYTES,
  findChunks,
  lengthOf,
  MAX_SIZE,
  needChunk,
  padding,
  rangeOf,
} from './chunks.ts';

/** A WAV, BWF or RF64 file, taken apart. */
export interface WaveFile {
  file: MediaFile;
  /** A `LIST` goes by its kind, such as `INFO` or `adtl`. */
  chunks: (Chunk & { name: string })[];
  format: Chunk;
  data: Chunk;
  sampleRate: number;
  bytesPerSecond: number;
  /** The fewest bytes that can be played: a sample for each channel, or a frame of MPEG audio. */
  blockBytes: number;
}

export async function parseWave(file: MediaFile): Promise<WaveFile> {
  const chunks = await Promise.all(
    (await findChunks(file, 0)).map(async (chunk) => ({
      ...chunk,
      name: chunk.id === 'LIST' ? await file.text(chunk.start, 4) : chunk.id,
    })),
  );
  const [format, data] = [needChunk(file, chunks, 'fmt '), needChunk(file, chunks, 'data')];
  const fields = await file.read(format.start, 14);
  const [sampleRate, bytesPerSecond] = [fields.readUInt32LE(4), fields.readUInt32LE(8)];
  if (sampleRate === 0) throw file.damaged('its sample rate is zero');
  return { file, chunks, format, data, sampleRate, bytesPerSecond, blockBytes: fields.readUInt16LE(12) || 1 };
}

export function bodyOf({ file }: WaveFile, { start, size }: Chunk): Promise<Buffer> {
  return file.read(start, size);
}

export function checkWhole({ file, data }: WaveFile): void {
  if (data.start + data.size > file.size) throw file.refusal('is cut short; download or export it again');
}

/** A chunk as it is. */
export function copyOf(chunk: Chunk): Piece[] {
  return [rangeOf(chunk), padding(chunk.size)];
}

/**
 * A file of the same kind as `wave`, with true sizes. It holds `samples`, and for each other chunk what `change`
 * gives, and then `added`.
 */
export async function assemble(
  wave: WaveFile,
  samples: Range,
  change: (chunk: WaveFile['chunks'][number]) => Piece[] | Promise<Piece[]>,
  added: Buffer[],
): Promise<Piece[]> {
  const { file, chunks, data } = wave;
  const size = samples.end - samples.start;
  const wide = chunks.find(({ id }) => id === 'ds64');
  const sizes = wide && (await file.read(wide.start - 8, wide.size + 8));
  const stated = (bytes: number): Buffer => littleEndian([sizes ? MAX_SIZE : Math.min(bytes, MAX_SIZE)]);
  const pieces: Piece[] = [];
  for (const chunk of chunks) {
    if (chunk === data) pieces.push(latin1('data'), stated(size), samples, padding(size));
    else pieces.push(...(sizes && chunk === wide ? [sizes] : await change(chunk)));
  }
  pieces.push(...added);

  const total = FILE_HEADER_BYTES - 8 + lengthOf(pieces);
  if (sizes) {
    const count = Math.round((size / (wave.bytesPerSecond || Infinity)) * wave.sampleRate);
    for (const [index, value] of [total, size, count].entries())
      sizes.writeBigUInt64LE(BigInt(value), 8 + 8 * index);
  } else if (total > MAX_SIZE) {
    throw new SegueError('limit', `${file.path} would be over 4 GB, the limit for WAV; export it as RF64.`);
  }
  return [{ start: 0, end: 4 }, stated(total), latin1('WAVE'), ...pieces];
}
