import type { Value } from '../../nn/graph.ts';
import { decibels, powerSpectrum } from '../../nn/spectrogram.ts';
import { floats, type Tensor } from '../../nn/tensor.ts';
import { SAMPLE_RATE } from './config.ts';

const FRAME = 400;
const HOP = 160;
const BINS = FRAME / 2 + 1;

/** Triangles of equal area [bands, bins] on Slaney's scale: linear up to 1 kHz (15 mel), then logarithmic. */
function melFilters(bands: number): Tensor {
  const step = Math.log(6.4) / 27;
  const topMel = 15 + Math.log(SAMPLE_RATE / 2 / 1000) / step;
  const corner = (index: number): number => {
    const mel = (topMel * index) / (bands + 1);
    return 1000 * (mel < 15 ? mel / 15 : Math.exp(step * (mel - 15)));
  };
  const filters = Float32Array.from({ length: bands * BINS }, (_, index) => {
    const band = Math.floor(index / BINS);
    const hertz = ((index % BINS) * SAMPLE_RATE) / FRAME;
    const [low, peak, high] = [corner(band), corner(band + 1), corner(band + 2)];
    const height = Math.min((hertz - low) / (peak - low), (high - hertz) / (high - peak));
    return (Math.max(height, 0) * 2) / (high - low);
  });
  return floats(filters, [bands, BINS]);
}

/** Samples [length] → [1, bands, length / 160], scaled to about ±1. */
export function logMel(samples: Value, bands: number): Value {
  const centred = samples.op('Pad', [[FRAME / 2, FRAME / 2 - HOP]], { mode: 'reflect' }).reshape([1, 1, -1]);
  const power = powerSpectrum(centred, { frame: FRAME, hop: HOP, window: 'hann' });
  return decibels(samples.graph.constant(melFilters(bands)).matmul(power))
    .div(40)
    .add(1);
}
