// MP4, QuickTime, Matroska, WebM, FLAC, ADTS and MPEG-TS, which Mediabunny takes apart.
import {
  ADTS,
  type EncodedPacket,
  EncodedPacketSink,
  FLAC,
  type InputAudioTrack,
  MATROSKA,
  MP4,
  MPEG_TS,
  QTFF,
  WEBM,
} from 'mediabunny';
import { inputFrom } from '../../media/input.ts';
import type { MediaFile } from '../../media/media-file.ts';
import { findBoxes } from '../../media/mp4/boxes.ts';
import { isPcmEncoding } from './pcm.ts';
import { type AudioSource, type Codec, type Run, unsupported } from './source.ts';

/** No playlist format is among them, so a file can't send the reader anywhere else. */
const FORMATS = [MP4, QTFF, MATROSKA, WEBM, FLAC, ADTS, MPEG_TS];

const RUN_SECONDS = 2;

/** Vorbis's three headers, which Matroska joins after a count and the lengths of the first two. */
function vorbisCodec(laced: Uint8Array): Codec {
  let at = 1;
  const [first, second] = [0, 0].map(() => {
    let length = 0;
    do length += laced[at]!;
    while (laced[at++] === 255);
    return length;
  }) as [number, number];
  return {
    name: 'vorbis',
    identification: laced.subarray(at, at + first),
    setup: laced.subarray(at + first + second),
  };
}

/** Mediabunny doesn't know Apple Lossless, so its settings are taken from their 36-byte box inside `moov`. */
async function alacCodec(file: MediaFile): Promise<Codec> {
  const { start, end } = (await findBoxes(file)).find(({ type }) => type === 'moov')!;
  const movie = await file.read(start, end - start);
  const box = movie.indexOf('\0\0\0\x24alac');
  return { name: 'alac', config: movie.subarray(box, box + 36) };
}

async function codecOf(file: MediaFile, track: InputAudioTrack): Promise<Codec> {
  const name = await track.getCodec();
  const id = String(await track.getInternalCodecId());
  if (id === 'alac') return alacCodec(file);
  if (!name) throw unsupported(file, id);
  const { description, numberOfChannels: channels, sampleRate } = (await track.getDecoderConfig())!;
  const config = description as Uint8Array | undefined;
  if (isPcmEncoding(name)) return { name: 'pcm', encoding: name, channels, sampleRate };
  if (name === 'mp3') return { name: 'mpeg' };
  if (name === 'flac') return { name };
  if (name === 'aac') return { name, config };
  if (name === 'opus' && config) return { name, head: config };
  if (name === 'vorbis' && config) return vorbisCodec(config);
  throw unsupported(file, name);
}

async function* runs(file: MediaFile, track: InputAudioTrack, origin: number): AsyncGenerator<Run> {
  const codec = await codecOf(file, track);
  let packets: EncodedPacket[] = [];
  // These decoders give nothing for the very first packet, which only overlaps the second.
  let silentPackets = codec.name === 'aac' || codec.name === 'vorbis' ? 1 : 0;
  const takeRun = (): Run => {
    const start = (packets[silentPackets] ?? packets[0]!).timestamp - origin;
    const run = { codec, packets: packets.map(({ data }) => data), start };
    packets = [];
    silentPackets = 0;
    return run;
  };
  for await (const packet of new EncodedPacketSink(track).packets()) {
    // A packet after a gap in the recording starts a run too, so that it keeps its time.
    const [first, last] = [packets[0] ?? packet, packets.at(-1) ?? packet];
    const gap = packet.timestamp - last.timestamp > 0.2;
    if (gap || packet.timestamp - first.timestamp > RUN_SECONDS) yield takeRun();
    packets.push(packet);
  }
  if (packets.length > 0) yield takeRun();
}

/** Undefined when the file is in none of these formats. */
export async function containerSource(file: MediaFile): Promise<AudioSource | undefined> {
  const input = inputFrom(file, FORMATS);
  if (!(await input.canRead())) return undefined;

  const track = await input.getPrimaryAudioTrack();
  const hasVideo = (await input.getVideoTracks()).length > 0;
  if (!track && hasVideo) throw file.refusal('has video but no audio; name a file with sound');
  if (!track) throw file.refusal('is cut short or has no audio; download or export it again');

  // Broadcast clocks start anywhere, and players count from the first picture or sound.
  const origin = Math.max(0, await input.getFirstTimestamp());
  const others = (await input.getAudioTracks()).filter((other) => other !== track);
  // Matroska states one duration for all tracks, and another may outlast this one.
  const shared = (hasVideo || others.length > 0) && [MATROSKA, WEBM].includes(await input.getFormat());
  const sourceOf = async (one: InputAudioTrack): Promise<AudioSource> => {
    const end = await one.getDurationFromMetadata();
    const estimate = end === null ? undefined : end - origin;
    return { runs: runs(file, one, origin), promised: shared ? undefined : estimate, estimate };
  };
  return { ...(await sourceOf(track)), others: await Promise.all(others.map(sourceOf)) };
}
