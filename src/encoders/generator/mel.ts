import FFT from 'fft.js';
import { melFilters } from '../../nn/spectrogram.ts';
import { row } from '../../nn/tensor.ts';

/** A clip is one second of this many samples. */
export const CLIP_RATE = 44_100;
export const BANDS = 128;
export const FRAMES = 87;

const FRAME = 2048;
const HOP = 512;

// A frame this long takes ten times as long through `powerSpectrum` as through a fast transform.
const fft = new FFT(FRAME);
const hann = Float64Array.from({ length: FRAME }, (_, index) => Math.sin((Math.PI * index) / FRAME) ** 2);
const frame = new Float64Array(FRAME);
const spectrum = new Float64Array(2 * FRAME);
const allFilters = melFilters(BANDS, FRAME, CLIP_RATE);
const filters = Array.from({ length: BANDS }, (_, band) => {
  const weights = row(allFilters, band);
  return {
    first: weights.findIndex((weight) => weight > 0),
    weights: weights.filter((weight) => weight > 0),
  };
});

/** librosa's `melspectrogram` of a clip that is cut or padded with zeros to one second: [128, 87]. */
export function melPower(clip: Float32Array): Float32Array {
  const length = Math.min(clip.length, CLIP_RATE);
  const power = new Float32Array(BANDS * FRAMES);
  // Frames that hold only padding stay at zero.
  for (let column = 0; column < FRAMES && column * HOP - FRAME / 2 < length; column++) {
    const start = column * HOP - FRAME / 2;
    const end = Math.min(FRAME, length - start);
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
}
