import type { CodecFrame, OggPage, OpusHeader, VorbisHeader } from 'codec-parser';
import { sum } from '../../core/statistics.ts';
import type { AudioFile } from './audio-file.ts';
import { parseFrames } from './frames.ts';
import type { Codec, Run, Source } from './source.ts';

/** The most that a page can hold. */
const PAGE_BYTES = 65_307;

/** One recording. A file may chain several, each with its own format and clock. */
interface Link {
  serial: number;
  codec: Codec;
  /** The time in the file at which its clock reads 0. */
  origin: number;
}

function codecOf({ header }: CodecFrame): Codec {
  if ('preSkip' in header) return { name: 'opus', head: header.data };
  if (!('vorbisSetup' in header)) return { name: 'flac' };
  const { data, vorbisSetup } = header as VorbisHeader;
  return { name: 'vorbis', identification: data, setup: vorbisSetup };
}

/** A page's length by its own header, which ends in a table of its segments' lengths. */
function statedBytes({ rawData }: OggPage): number {
  const headerBytes = 27 + rawData[26]!;
  return headerBytes + sum(rawData.subarray(27, headerBytes));
}

function* runs(file: AudioFile, start: number): Generator<Run> {
  let link: Link | undefined;
  let time = 0;
  let parsedBytes = start;
  let closed = false;
  for (const pages of parseFrames<OggPage>('audio/ogg', file.chunks(start, file.size))) {
    for (const page of pages) {
      parsedBytes += statedBytes(page);
      closed = page.isLastPage;
      if (page.isFirstPage) link = undefined;
      const [first] = page.codecFrames;
      if (!first || (link && link.serial !== page.streamSerialNumber)) continue;

      const { sampleRate, preSkip = 0 } = first.header as OpusHeader;
      const clockEnd = Number(page.absoluteGranulePosition) / sampleRate;
      const clockStart = clockEnd - sum(page.codecFrames.map(({ samples }) => samples)) / sampleRate;
      link ??= {
        serial: page.streamSerialNumber,
        codec: codecOf(first),
        origin: time - clockStart - preSkip / sampleRate,
      };
      time = link.origin + clockEnd;
      const packets = page.codecFrames.map(({ data }) => data);
      yield { codec: link.codec, packets, start: link.origin + clockStart };
    }
  }
  // Some recorders never mark the last page, but they do finish it.
  if (!closed && parsedBytes !== file.size) throw file.error('is cut short; download or export it again');
}

/** The last page's clock, which is the duration unless the file is a chain or was cut from a stream. */
function lastClock(file: AudioFile, start: number): number | undefined {
  const tail = file.read(Math.max(start, file.size - PAGE_BYTES), PAGE_BYTES);
  const lastPage = tail.lastIndexOf('OggS', -14);
  for (const pages of parseFrames<OggPage>('audio/ogg', file.chunks(start, file.size))) {
    const frame = pages.flatMap((page) => page.codecFrames)[0];
    if (frame)
      return lastPage < 0 ? undefined : Number(tail.readBigInt64LE(lastPage + 6)) / frame.header.sampleRate;
  }
  return undefined;
}

export function openOgg(file: AudioFile, start: number): Source {
  return { runs: runs(file, start), estimate: lastClock(file, start) };
}
