/** ITU-T G.711's two telephone encodings: a sign, three bits of exponent and four of mantissa. */
function muLaw(byte: number): number {
  const bits = ~byte;
  const level = ((((bits & 15) << 3) + 132) << ((bits >> 4) & 7)) - 132;
  return (bits & 128 ? -level : level) / 2 ** 15;
}

function aLaw(byte: number): number {
  const bits = byte ^ 0x55;
  const exponent = (bits >> 4) & 7;
  const level = exponent === 0 ? ((bits & 15) << 4) + 8 : (((bits & 15) << 4) + 264) << (exponent - 1);
  return (bits & 128 ? level : -level) / 2 ** 15;
}

type Encoding = [bytes: number, read: (view: DataView, at: number) => number];

/** Named as Mediabunny names them. */
const ENCODINGS = {
  'pcm-u8': [1, (view, at) => view.getUint8(at) / 128 - 1],
  'pcm-s8': [1, (view, at) => view.getInt8(at) / 128],
  'pcm-s16': [2, (view, at) => view.getInt16(at, true) / 2 ** 15],
  'pcm-s16be': [2, (view, at) => view.getInt16(at) / 2 ** 15],
  'pcm-s24': [3, (view, at) => (view.getInt16(at + 1, true) * 256 + view.getUint8(at)) / 2 ** 23],
  'pcm-s24be': [3, (view, at) => (view.getInt16(at) * 256 + view.getUint8(at + 2)) / 2 ** 23],
  'pcm-s32': [4, (view, at) => view.getInt32(at, true) / 2 ** 31],
  'pcm-s32be': [4, (view, at) => view.getInt32(at) / 2 ** 31],
  'pcm-f32': [4, (view, at) => view.getFloat32(at, true)],
  'pcm-f32be': [4, (view, at) => view.getFloat32(at)],
  'pcm-f64': [8, (view, at) => view.getFloat64(at, true)],
  'pcm-f64be': [8, (view, at) => view.getFloat64(at)],
  ulaw: [1, (view, at) => muLaw(view.getUint8(at))],
  alaw: [1, (view, at) => aLaw(view.getUint8(at))],
} satisfies Record<string, Encoding>;

export type PcmEncoding = keyof typeof ENCODINGS;

export function isPcmEncoding(name: string): name is PcmEncoding {
  return Object.hasOwn(ENCODINGS, name);
}

export function sampleBytes(encoding: PcmEncoding): number {
  return ENCODINGS[encoding][0];
}

/** Interleaved samples as one array for each channel. */
export function readPcm(bytes: Uint8Array, encoding: PcmEncoding, channels: number): Float32Array[] {
  const [width, read] = ENCODINGS[encoding];
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return Array.from({ length: channels }, (_, channel) => {
    const samples = new Float32Array(Math.floor(bytes.length / width / channels));
    for (let index = 0; index < samples.length; index++) {
      const sample = read(view, (index * channels + channel) * width);
      // One NaN or infinity would stay in a recurrent network's state to the end.
      samples[index] = Math.abs(sample) < 2 ** 32 ? sample : 0;
    }
    return samples;
  });
}
