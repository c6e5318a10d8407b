import { bigEndian, latin1 } from '../bytes.ts';
import type { MediaFile } from '../media-file.ts';

/** Kilobits a second, by a header's index. */
const BITRATES = {
  mpeg1Layer2: [0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384],
  mpeg1Layer3: [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
  mpeg2: [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
};
const SAMPLE_RATES = [44_100, 48_000, 32_000];
/** Room for the longest frame and the header after it. */
const LOOKAHEAD_BYTES = 4096;
/** How much padding or junk may come before the first frame. */
const SEARCH_BYTES = 2 ** 17;
const BITRATE_SAMPLES = { count: 16, bytes: 2 ** 15 };
const ID3V1_BYTES = 128;
/** A summary's tag follows the header, a checksum and up to 32 bytes of side information. */
const SUMMARY_TAG_END = 42;

export interface AudioFrame {
  bytes: number;
  bitrate: number;
  sampleRate: number;
  seconds: number;
}

/** Reads the second and third bytes of the header of an MPEG layer II or III frame. */
function parseHeader(bits: number): AudioFrame | undefined {
  const version = (bits >> 11) & 3;
  const layer = 4 - ((bits >> 9) & 3);
  if (version === 1 || (layer !== 2 && layer !== 3)) return undefined;
  const isMpeg1 = version === 3;
  const bitrates = isMpeg1 ? (layer === 2 ? BITRATES.mpeg1Layer2 : BITRATES.mpeg1Layer3) : BITRATES.mpeg2;
  const bitrate = bitrates[(bits >> 4) & 15];
  const baseRate = SAMPLE_RATES[(bits >> 2) & 3];
  if (!bitrate || !baseRate) return undefined;
  const sampleRate = baseRate / (isMpeg1 ? 1 : version === 2 ? 2 : 4);
  const samples = isMpeg1 || layer === 2 ? 1152 : 576;
  const padding = (bits >> 1) & 1;
  return {
    bytes: Math.floor((samples * 125 * bitrate) / sampleRate) + padding,
    bitrate,
    sampleRate,
    seconds: samples / sampleRate,
  };
}

/** Every header that there can be after the eleven bits of the sync word. A long file has millions of frames. */
const HEADERS = Array.from({ length: 2 ** 13 }, (_, bits) => parseHeader(bits));

function frameAt(block: Buffer, offset: number): AudioFrame | undefined {
  if (offset + 4 > block.length || block[offset] !== 0xff || block[offset + 1]! < 0xe0) return undefined;
  return HEADERS[((block[offset + 1]! & 0x1f) << 8) | block[offset + 2]!];
}

/** Other bytes can look like one header, but hardly like `count` in a row. */
function startsRun(block: Buffer, offset: number, count: number): boolean {
  const frame = frameAt(block, offset);
  if (!frame) return false;
  const next = offset + frame.bytes;
  return count === 1 || next === block.length || startsRun(block, next, count - 1);
}

/** Where the audio begins, if MPEG audio follows `start`. */
export async function findFirstFrame(file: MediaFile, start: number): Promise<number | undefined> {
  const block = await file.peek(start, SEARCH_BYTES);
  const offset = block.findIndex((_, index) => startsRun(block, index, 4));
  return offset < 0 ? undefined : start + offset;
}

/** An encoder's first frame may hold, instead of sound, a count of the other frames and of all the bytes. */
export function readSummary(first: Buffer): { frames?: number; bytes?: number } | undefined {
  const tag = /Xing|Info|VBRI/.exec(first.toString('latin1', 0, SUMMARY_TAG_END));
  if (!tag) return undefined;
  const field = (offset: number): number => first.readUInt32BE(tag.index + offset);
  if (tag[0] === 'VBRI') return { bytes: field(10), frames: field(14) };
  const [hasFrames, hasBytes] = [field(4) & 1, field(4) & 2];
  return { frames: hasFrames ? field(8) : undefined, bytes: hasFrames && hasBytes ? field(12) : undefined };
}

/** A stream's first frame, as it would be with `dropped` fewer after it. Decoders find the end's padding by a Xing count. */
export function recount(first: Uint8Array, dropped: number): Buffer {
  const copy = Buffer.from(first);
  const tag = /Xing|Info/.exec(copy.toString('latin1', 0, SUMMARY_TAG_END));
  const frames = tag && readSummary(copy)?.frames;
  if (frames) copy.writeUInt32BE(Math.max(0, frames - dropped), tag.index + 8);
  return copy;
}

/** Where the frames with sound begin, given where the first frame does. */
export async function afterSummary(file: MediaFile, start: number): Promise<number> {
  const first = await file.peek(start, LOOKAHEAD_BYTES);
  return readSummary(first) ? start + frameAt(first, 0)!.bytes : start;
}

/**
 * The Xing frame that players need to time and seek frames of varying size, which start at `offsets` and end at
 * the last of those. `header` is the first one's. It is empty for frames of one size, which are exact without it.
 */
export function encodeSummary(header: Buffer, offsets: readonly number[]): Buffer {
  const sizes = offsets.slice(1).map((end, index) => end - offsets[index]!);
  // Only layer III has such a frame.
  if ((header[1]! & 0x06) !== 0x02 || sizes.every((size) => Math.abs(size - sizes[0]!) <= 1))
    return Buffer.alloc(0);
  // The same format, with no checksum or padding, at the highest bitrate so that there is room.
  const own = Buffer.of(0xff, header[1]! | 1, 0xe0 | (header[2]! & 0x0c), header[3]!);
  const summary = Buffer.alloc(frameAt(own, 0)!.bytes);
  const [isMpeg1, isMono] = [header[1]! & 0x08, header[3]! >= 0xc0];
  const sideInformation = Buffer.alloc(isMpeg1 ? (isMono ? 17 : 32) : isMono ? 9 : 17);
  const bytes = summary.length + offsets.at(-1)! - offsets[0]!;
  // For each hundredth of the time, how many 256ths of the bytes come before it.
  const table = Uint8Array.from({ length: 100 }, (_, percent) => {
    const offset = offsets[Math.floor((percent * sizes.length) / 100)]!;
    return (256 * (summary.length + offset - offsets[0]!)) / bytes;
  });
  const hasFramesBytesAndTable = 7;
  const counts = bigEndian(4, [hasFramesBytesAndTable, sizes.length, bytes]);
  Buffer.concat([own, sideInformation, latin1('Xing'), counts, table]).copy(summary);
  return summary;
}

/**
 * Visits the whole frames in a block of a file, and passes over the bytes between them. Returns where the next
 * block must start: a long block's last frames are left for it.
 */
export function walkFrames(block: Buffer, visit: (frame: AudioFrame, offset: number) => void): number {
  const stop = block.length > LOOKAHEAD_BYTES ? block.length - LOOKAHEAD_BYTES : block.length;
  let offset = 0;
  for (let last: AudioFrame | undefined; offset < stop; offset += last?.bytes ?? 1) {
    const frame = frameAt(block, offset);
    const isTrusted = frame && (frame.sampleRate === last?.sampleRate || startsRun(block, offset, 2));
    last = isTrusted && offset + frame.bytes <= block.length ? frame : undefined;
    if (last) visit(last, offset);
  }
  return offset;
}

async function addUpFrames(file: MediaFile, start: number): Promise<number> {
  const total = { seconds: 0 };
  const add = ({ seconds }: AudioFrame): void => {
    total.seconds += seconds;
  };
  await file.scan({ start, end: file.size }, (block) => walkFrames(block, add));
  return total.seconds;
}

/** Whether frames differ in bitrate, to judge by samples from all over the file. */
export async function hasVariableBitrate(file: MediaFile, firstFrame: number): Promise<boolean> {
  const start = await afterSummary(file, firstFrame);
  const bitrates = new Set<number>();
  for (let index = 0; index < BITRATE_SAMPLES.count && bitrates.size < 2; index++) {
    const place = start + Math.floor((index * (file.size - start)) / BITRATE_SAMPLES.count);
    const block = await file.peek(place, BITRATE_SAMPLES.bytes);
    const first = block.findIndex((_, offset) => startsRun(block, offset, 4));
    if (first >= 0) walkFrames(block.subarray(first), ({ bitrate }) => bitrates.add(bitrate));
  }
  return bitrates.size > 1;
}

/** A summary is missing from some files and stale in cut or joined ones, so it counts only if its size is right. */
export async function measureDuration(file: MediaFile, start: number): Promise<number> {
  const first = await file.peek(start, LOOKAHEAD_BYTES);
  const { seconds, bytes } = frameAt(first, 0)!;
  const summary = readSummary(first);
  if (!summary) return addUpFrames(file, start);
  const isCurrent = summary.bytes && Math.abs(file.size - start - summary.bytes) <= bytes + ID3V1_BYTES;
  return isCurrent && summary.frames ? summary.frames * seconds : (await addUpFrames(file, start)) - seconds;
}
