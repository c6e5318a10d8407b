// The samples of WAV, BWF, RF64 and AIFF.
import type { MediaFile } from '../../media/media-file.ts';
import { type Chunk, findChunks, needChunk } from '../../media/wave/chunks.ts';
import { mpegSource } from './mpeg.ts';
import { isPcmEncoding, sampleBytes } from './pcm.ts';
import { type AudioSource, CHUNK_BYTES, type Codec, type Run, unsupported } from './source.ts';

interface Layout {
  encoding: string;
  channels: number;
  sampleRate: number;
}

const WAVE_TAGS = { integer: 1, float: 3, aLaw: 6, muLaw: 7, mp2: 0x50, mp3: 0x55, extensible: 0xfffe };

function pcmSource(
  file: MediaFile,
  { encoding, channels, sampleRate }: Layout,
  data: Omit<Chunk, 'id'>,
): AudioSource {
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

function waveEncoding(tag: number, bits: number): string {
  if (tag === WAVE_TAGS.integer) return bits === 8 ? 'pcm-u8' : `pcm-s${bits}`;
  if (tag === WAVE_TAGS.float) return `pcm-f${bits}`;
  if (tag === WAVE_TAGS.aLaw) return 'alaw';
  return tag === WAVE_TAGS.muLaw ? 'ulaw' : `compressed (WAV format ${tag})`;
}

export async function waveSource(file: MediaFile, offset: number): Promise<AudioSource> {
  const chunks = await findChunks(file, offset);
  const format = await file.peek(needChunk(file, chunks, 'fmt ').start, 26);
  const data = needChunk(file, chunks, 'data');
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
  const chunks = await findChunks(file, offset);
  const common = await file.peek(needChunk(file, chunks, 'COMM').start, 22);
  const sound = needChunk(file, chunks, 'SSND');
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
