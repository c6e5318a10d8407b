// WAV, with its broadcast (BWF) and 64-bit (RF64) kinds, and AIFF: files made of named chunks.
import type { MediaFile } from '../../media/media-file.ts';
import { mpegSource } from './mpeg.ts';
import { isPcmEncoding, sampleBytes } from './pcm.ts';
import { type AudioSource, CHUNK_BYTES, type Codec, type Run, unsupported } from './source.ts';

interface Chunk {
  start: number;
  size: number;
}

interface Layout {
  encoding: string;
  channels: number;
  sampleRate: number;
}

const WAVE_TAGS = { integer: 1, float: 3, aLaw: 6, muLaw: 7, mp2: 0x50, mp3: 0x55, extensible: 0xfffe };

/** The first chunk called `name`, among the first thousand. */
async function findChunk(file: MediaFile, offset: number, name: string): Promise<Chunk> {
  const bigEndian = (await file.text(offset, 4)) === 'FORM';
  let start = offset + 20;
  for (let count = 0; count < 1000 && start <= file.size; count++) {
    const header = await file.peek(start - 8, 8);
    const size = bigEndian ? header.readUInt32BE(4) : header.readUInt32LE(4);
    if (header.toString('latin1', 0, 4) === name) return { start, size };
    start += size + (size % 2) + 8;
  }
  throw file.refusal('is damaged or cut short before its audio; download or export it again');
}

function pcmSource(file: MediaFile, { encoding, channels, sampleRate }: Layout, data: Chunk): AudioSource {
  if (!isPcmEncoding(encoding)) throw unsupported(file, encoding);
  if (channels === 0) throw file.refusal('has no audio channels; export it again');
  const codec: Codec = { name: 'pcm', encoding, channels, sampleRate };
  const frameBytes = channels * sampleBytes(encoding);
  async function* runs(): AsyncGenerator<Run> {
    const end = Math.min(file.size, data.start + data.size);
    const step = Math.ceil(CHUNK_BYTES / frameBytes) * frameBytes;
    for (let at = data.start; at < end; at += step)
      yield { codec, packets: [await file.peek(at, Math.min(step, end - at))] };
  }
  return { runs: runs(), promised: data.size / frameBytes / sampleRate };
}

async function waveData(file: MediaFile, offset: number): Promise<Chunk> {
  const { start, size } = await findChunk(file, offset, 'data');
  const rest = file.size - start;
  if ((await file.text(offset, 4)) !== 'RIFF') {
    const sizes = await file.peek((await findChunk(file, offset, 'ds64')).start, 16);
    return { start, size: Number(sizes.readBigUInt64LE(8)) || rest };
  }
  // A program that writes to a pipe leaves 0 or a number near 2³¹ or 2³², and past 4 GB the size wraps.
  const unknown = size === 0 || size % 2 ** 31 >= 0x7fff0000 || size === 2 ** 31 || rest >= 2 ** 32;
  return { start, size: unknown ? rest : size };
}

function waveEncoding(tag: number, bits: number): string {
  if (tag === WAVE_TAGS.integer) return bits === 8 ? 'pcm-u8' : `pcm-s${bits}`;
  if (tag === WAVE_TAGS.float) return `pcm-f${bits}`;
  if (tag === WAVE_TAGS.aLaw) return 'alaw';
  return tag === WAVE_TAGS.muLaw ? 'ulaw' : `compressed (WAV format ${tag})`;
}

export async function waveSource(file: MediaFile, offset: number): Promise<AudioSource> {
  const format = await file.peek((await findChunk(file, offset, 'fmt ')).start, 26);
  const data = await waveData(file, offset);
  const tag = format.readUInt16LE(format.readUInt16LE(0) === WAVE_TAGS.extensible ? 24 : 0);
  if (tag === WAVE_TAGS.mp2 || tag === WAVE_TAGS.mp3) {
    const end = Math.min(file.size, data.start + data.size);
    if (end - data.start < 0.99 * data.size) throw file.refusal('is cut short; download or export it again');
    const source = await mpegSource(file, { start: data.start, end });
    if (source) return source;
    throw file.damaged('it holds no MPEG frames');
  }
  const encoding = waveEncoding(tag, Math.ceil(format.readUInt16LE(14) / 8) * 8);
  return pcmSource(
    file,
    { encoding, channels: format.readUInt16LE(2), sampleRate: format.readUInt32LE(4) },
    data,
  );
}

export async function aiffSource(file: MediaFile, offset: number): Promise<AudioSource> {
  const common = await file.peek((await findChunk(file, offset, 'COMM')).start, 22);
  const sound = await findChunk(file, offset, 'SSND');
  const padding = 8 + (await file.peek(sound.start, 4)).readUInt32BE();
  const bits = Math.ceil(common.readUInt16BE(6) / 8) * 8;
  const compression =
    (await file.text(offset + 8, 4)) === 'AIFC' ? common.toString('latin1', 18).toLowerCase() : 'none';
  const encodings: Record<string, string> = {
    none: bits === 8 ? 'pcm-s8' : `pcm-s${bits}be`,
    sowt: `pcm-s${bits}`,
    fl32: 'pcm-f32be',
    fl64: 'pcm-f64be',
  };
  // The rate is an 80-bit float.
  const sampleRate = Math.round(common.readUInt32BE(10) * 2 ** (common.readUInt16BE(8) - 16_383 - 31));
  const layout = {
    encoding: encodings[compression] ?? compression,
    channels: common.readUInt16BE(0),
    sampleRate,
  };
  return pcmSource(file, layout, { start: sound.start + padding, size: sound.size - padding });
}
