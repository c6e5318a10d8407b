import { clamp } from '../core/statistics.ts';

/** Samples as 16-bit PCM, after multiplying them by `gain`. */
export function toPcm(samples: Float32Array, gain = 1): Buffer {
  const pcm = Buffer.alloc(2 * samples.length);
  const view = new DataView(pcm.buffer, pcm.byteOffset);
  for (let index = 0; index < samples.length; index++)
    view.setInt16(2 * index, Math.round(clamp(samples[index]! * gain, -1, 1) * 32_767), true);
  return pcm;
}

/** What comes before `bytes` of mono 16-bit PCM in a WAV file. */
export function wavHeader(bytes: number, sampleRate: number): Buffer {
  const header = Buffer.from('RIFF....WAVEfmt \x10\0\0\0\x01\0\x01\0........\x02\0\x10\0data....', 'latin1');
  header.writeUInt32LE(36 + bytes, 4);
  header.writeUInt32LE(sampleRate, 24);
  header.writeUInt32LE(2 * sampleRate, 28);
  header.writeUInt32LE(bytes, 40);
  return header;
}
