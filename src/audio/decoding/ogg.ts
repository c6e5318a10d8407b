import CodecParser, { type CodecFrame, type OggPage, type OpusHeader, type VorbisHeader } from 'codec-parser';
import { sum } from '../../core/statistics.ts';
import type { MediaFile } from '../../media/media-file.ts';
import { openOgg } from '../../media/xiph/ogg.ts';
import { type AudioSource, CHUNK_BYTES, type Codec, type Run } from './source.ts';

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

/** Bytes between the pages are passed over. */
async function* pagesOf(file: MediaFile, start: number): AsyncGenerator<OggPage> {
  const parser = new CodecParser<OggPage>('audio/ogg', { enableFrameCRC32: false });
  for (let at = start; at < file.size; at += CHUNK_BYTES)
    yield* parser.parseChunk(await file.peek(at, CHUNK_BYTES)) as Generator<OggPage>;
  yield* parser.flush() as Generator<OggPage>;
}

async function* runs(file: MediaFile, start: number): AsyncGenerator<Run> {
  let link: Link | undefined;
  let time = 0;
  let parsedBytes = start;
  let closed = false;
  for await (const page of pagesOf(file, start)) {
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
  // Some recorders never mark the last page, but they do finish it.
  if (!closed && parsedBytes !== file.size) throw file.refusal('is cut short; download or export it again');
}

export async function oggSource(file: MediaFile, start: number): Promise<AudioSource> {
  // Damaged tags needn't stop the decoding.
  const container = await openOgg(file).catch(() => undefined);
  return { runs: runs(file, start), estimate: await container?.duration() };
}
