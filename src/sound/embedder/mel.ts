import FFT from 'fft.js';
import { melFilters } from '../../nn/spectrogram.ts';
import { row } from '../../nn/tensor.ts';

/** A clip is one second of this many samples. */
export const CLIP_RATE = 44_100;
export const BANDS = 128;
export const FRAMES = 87;

/** Makes librosa's `melspectrogram` for clips that are cut or padded with zeros to one second: [128, 87]. */
export function melPowerAt(sampleRate: number, size: number): (clip: Float32Array) => Float32Array {
  const hop = Math.floor(sampleRate / (FRAMES - 1));
  // A frame this long takes ten times as long through `powerSpectrum` as through a fast transform.
  const fft = new FFT(size);
  const hann = Float64Array.from({ length: size }, (_, index) => Math.sin((Math.PI * index) / size) ** 2);
  const frame = new Float64Array(size);
  const spectrum = new Float64Array(2 * size);
  const allFilters = melFilters(BANDS, size, sampleRate);
  const filters = Array.from({ length: BANDS }, (_, band) => {
    const weights = row(allFilters, band);
    return {
      first: weights.findIndex((weight) => weight > 0),
      weights: weights.filter((weight) => weight > 0),
    };
  });

  return (clip) => {
    const length = Math.min(clip.length, sampleRate);
    const power = new Float32Array(BANDS * FRAMES);
    // Frames that hold only padding stay at zero.
    for (let column = 0; column < FRAMES && column * hop - size / 2 < length; column++) {
      const start = column * hop - size / 2;
      const end = Math.min(size, length - start);
      frame.fill(0);
      for (let index = Math.max(0, -start); index < end; index++)
        frame[index] = clip[start + index]! * hann[index]!;
      fft.realTransform(spectrum, frame);
      for (let band = 0; band < BANDS; band++) {
        const { first, weights } = filters[band]!;
        let total = 0;
        for (let bin = 0, at = 2 * first; bin < weights.length; bin++, at += 2)
          total += weights[bin]! * (spectrum[at]! * spectrum[at]! + spectrum[at + 1]! * spectrum[at + 1]!);
        power[band * FRAMES + column] = total;
      }
    }
    return power;
  };
}

/** The paper's spectrogram. */
export const melPower = melPowerAt(CLIP_RATE, 2048);
