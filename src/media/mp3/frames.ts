import { hasText } from '../bytes.ts';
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

interface AudioFrame {
  bytes: number;
  seconds: number;
}

/** Reads the header of an MPEG layer II or III frame. */
function frameAt(block: Buffer, offset: number): AudioFrame | undefined {
  if (block[offset] !== 0xff || offset + 4 > block.length) return undefined;
  const header = block.readUInt32BE(offset);
  const version = (header >>> 19) & 3;
  const layer = 4 - ((header >>> 17) & 3);
  if (header >>> 21 !== 0x7ff || version === 1 || (layer !== 2 && layer !== 3)) return undefined;
  const isMpeg1 = version === 3;
  const bitrates = isMpeg1 ? (layer === 2 ? BITRATES.mpeg1Layer2 : BITRATES.mpeg1Layer3) : BITRATES.mpeg2;
  const bitrate = bitrates[(header >>> 12) & 15];
  const baseRate = SAMPLE_RATES[(header >>> 10) & 3];
  if (!bitrate || !baseRate) return undefined;
  const sampleRate = baseRate / (isMpeg1 ? 1 : version === 2 ? 2 : 4);
  const samples = isMpeg1 || layer === 2 ? 1152 : 576;
  const padding = (header >>> 9) & 1;
  return {
    bytes: Math.floor((samples * 125 * bitrate) / sampleRate) + padding,
    seconds: samples / sampleRate,
  };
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

/** An encoder's first frame may hold a summary instead of sound. */
function encoderOverhead(first: Buffer): number {
  const { seconds } = frameAt(first, 0)!;
  const summary = [13, 21, 36].find((at) =>
    ['Xing', 'Info', 'VBRI'].some((name) => hasText(first, name, at)),
  );
  return summary === undefined ? 0 : seconds;
}

/** Adds up the frames. Headers are no guide: they are missing from some files and stale in cut ones. */
export async function measureDuration(file: MediaFile, start: number): Promise<number> {
  let seconds = -encoderOverhead(await file.peek(start, LOOKAHEAD_BYTES));
  let inStep = true;
  await file.scan({ start, end: file.size }, (block) => {
    const stop = block.length > LOOKAHEAD_BYTES ? block.length - LOOKAHEAD_BYTES : block.length;
    let offset = 0;
    while (offset < stop) {
      const frame = inStep || startsRun(block, offset, 3) ? frameAt(block, offset) : undefined;
      inStep = frame !== undefined;
      seconds += frame?.seconds ?? 0;
      offset += frame?.bytes ?? 1;
    }
    return offset;
  });
  return seconds;
}
