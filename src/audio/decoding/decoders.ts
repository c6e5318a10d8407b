// One WebAssembly library for each codec, loaded when a file needs it.
import { Console } from 'node:console';
import { Writable } from 'node:stream';
import type { OggPage } from 'codec-parser';
import type { OpusDecoderSampleRate } from 'opus-decoder';
import type { MediaFile } from '../../media/media-file.ts';
import { readPcm } from './pcm.ts';
import type { Codec } from './source.ts';

export interface Decoded {
  channelData: Float32Array[];
  sampleRate: number;
}

export type Decoder = (packets: Uint8Array[]) => Decoded | Promise<Decoded>;

const OPUS_RATES: OpusDecoderSampleRate[] = [8000, 12_000, 16_000, 24_000, 48_000];

/** The libraries print about every damaged frame. This silences the whole thread. */
export function muteDecoders(): void {
  globalThis.console = new Console(new Writable({ write: (_chunk, _encoding, done): void => done() }));
}

export async function mpeg(): Promise<Decoder> {
  const { MPEGDecoder } = await import('mpg123-decoder');
  const decoder = new MPEGDecoder();
  await decoder.ready;
  return (packets) => decoder.decode(Buffer.concat(packets));
}

async function flac(): Promise<Decoder> {
  const { FLACDecoder } = await import('@wasm-audio-decoders/flac');
  const decoder = new FLACDecoder();
  await decoder.ready;
  return (packets) => decoder.decodeFrames(packets);
}

/** AAC or Apple Lossless. With neither's settings, each packet carries an ADTS header. */
async function mpeg4(file: MediaFile, settings: { asc?: Uint8Array; alac?: Uint8Array }): Promise<Decoder> {
  const library = await import('@audio/decode-aac').catch(() => {
    throw file.refusal(
      'holds AAC or ALAC audio; install the optional package @audio/decode-aac to decode it',
    );
  });
  const decoder = await library.decoder(settings);
  return (packets) => decoder.decode(settings.asc || settings.alac ? packets : Buffer.concat(packets));
}

/** `head` is RFC 7845's identification header. Opus can decode straight to a lower rate, which is faster. */
async function opus(head: Uint8Array, wantedRate: number): Promise<Decoder> {
  const { OpusDecoder } = await import('opus-decoder');
  const channels = head[9]!;
  const mapping = head[18]
    ? {
        streamCount: head[19],
        coupledStreamCount: head[20],
        channelMappingTable: [...head.subarray(21, 21 + channels)],
      }
    : {};
  const sampleRate = OPUS_RATES.find((rate) => rate >= wantedRate) ?? 48_000;
  const decoder = new OpusDecoder({ channels, sampleRate, ...mapping });
  await decoder.ready;
  // The library leaves out the header's gain, which is in 256ths of a decibel and which players apply.
  const gain = 10 ** (Buffer.from(head).readInt16LE(16) / 256 / 20);
  return (packets) => {
    const decoded = decoder.decodeFrames(packets);
    if (gain === 1) return decoded;
    return { ...decoded, channelData: decoded.channelData.map((channel) => channel.map((x) => x * gain)) };
  };
}

async function vorbis(identification: Uint8Array, vorbisSetup: Uint8Array): Promise<Decoder> {
  const { OggVorbisDecoder } = await import('@wasm-audio-decoders/ogg-vorbis');
  const decoder = new OggVorbisDecoder();
  await decoder.ready;
  // The library takes packets only on Ogg pages, and finds its headers on the first one.
  return (packets) => {
    const codecFrames = packets.map((data) => ({ data, header: { vorbisSetup } }));
    return decoder.decodeOggPages([{ data: identification, codecFrames } as OggPage]);
  };
}

export async function openDecoder(file: MediaFile, codec: Codec, wantedRate: number): Promise<Decoder> {
  switch (codec.name) {
    case 'mpeg':
      return mpeg();
    case 'flac':
      return flac();
    case 'aac':
      return mpeg4(file, { asc: codec.config });
    case 'alac':
      return mpeg4(file, { alac: codec.config });
    case 'opus':
      return opus(codec.head, wantedRate);
    case 'vorbis':
      return vorbis(codec.identification, codec.setup);
    case 'pcm':
      return (packets) => ({
        channelData: readPcm(Buffer.concat(packets), codec.encoding, codec.channels),
        sampleRate: codec.sampleRate,
      });
  }
}
